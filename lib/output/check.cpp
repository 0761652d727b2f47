#include <fmt/core.h>

#include <algorithm>

#include "fzt/output/corpora.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {

std::string render_text(const CorpusCheck& check, const Style& style) {
  std::string out;
  for (const CorpusProblem& problem : check.problems) {
    out += problem.fixed         ? style.paint(Colour::green, "FIXED  ")
           : problem.is_silent() ? style.paint(Colour::yellow, "SKIPPED")
                                 : style.paint(Colour::red, "FAILS  ");
    const char* const lead = problem.fixed ? "done" : problem.fixable ? "--fix will" : "fix";
    out += fmt::format(" {}\n        {}: {}\n", printable(problem.message), lead, printable(problem.remedy));
  }
  if (!out.empty()) out += '\n';
  std::size_t files = 0;
  for (const CheckedCorpus& corpus : check.corpora) {
    files += corpus.files;
    if (corpus.types_inferred || (style.verbose && !corpus.types.empty())) {
      out += fmt::format("{}: checked against ({}){}\n", printable(corpus.folder), format_types(corpus.types),
                         corpus.types_inferred ? ", as most entries are; there is no target to ask" : "");
    }
  }
  std::string summary =
      fmt::format("{} in {}: {}", counted(files, "file"), counted(check.corpora.size(), "corpus", "corpora"),
                  check.problems.empty() ? "no problems" : counted(check.problems.size(), "problem"));
  const std::size_t fixed = check.problems.size() - check.unfixed();
  const std::size_t fixable = std::ranges::count(check.problems, true, &CorpusProblem::fixable);
  if (fixable > 0)
    summary += fmt::format(fmt::runtime(fixed > 0 ? ", {} fixed" : ", {} that --fix repairs"), fixable);
  return out + style.paint(check.unfixed() == 0 ? Colour::green : Colour::red, summary) + '\n';
}

std::string render_json(const CorpusCheck& check) {
  Json document = {{"corpora", Json::array()}, {"problems", Json::array()}};
  for (const CheckedCorpus& corpus : check.corpora) {
    document["corpora"].push_back({{"path", corpus.folder},
                                   {"files", corpus.files},
                                   {"types", text_or_null(format_types(corpus.types))},
                                   {"types_inferred", corpus.types_inferred}});
  }
  for (const CorpusProblem& problem : check.problems) {
    document["problems"].push_back({{"path", problem.path},
                                    {"kind", problem.kind_name()},
                                    {"effect", problem.is_silent() ? "skipped" : "fails"},
                                    {"message", problem.message},
                                    {"remedy", problem.remedy},
                                    {"fixable", problem.fixable},
                                    {"fixed", problem.fixed}});
  }
  return json_report("check", std::move(document));
}

}  // namespace fzt

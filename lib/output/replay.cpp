#include "fzt/output/replay.h"

#include <fmt/core.h>

#include "fzt/output/findings_words_internal.h"
#include "fzt/workflow/findings_json_internal.h"

namespace fzt {
namespace {

std::string replay_row(const InputResult& result, const Findings& findings, const Style& style) {
  constexpr std::string_view labels[] = {"pass   ", "FAIL   ", "TIMEOUT", "FLAKY  ", "ERROR  "};
  const Bug* bug = findings.find_bug(result.bug);
  const Colour colour = result.outcome == Outcome::pass                                      ? Colour::green
                        : result.outcome == Outcome::flaky || (bug != nullptr && bug->known) ? Colour::yellow
                                                                                             : Colour::red;
  std::string row = style.paint(colour, labels[static_cast<int>(result.outcome)]) + ' ' +
                    style.paint(Colour::bold, result.input);
  if (result.outcome != Outcome::pass) {
    row += "  " + printable(style.verbose ? replay_cause(result) : clipped(replay_cause(result), 200));
  }
  if (bug != nullptr) row += "  " + style.paint(Colour::cyan, replayed_bug_words(*bug, findings));
  if (!result.reproduce.empty()) row += "\n        " + style.paint(Colour::dim, result.reproduce);
  return row + '\n';
}

std::string replay_summary(const Findings& findings) {
  std::string text =
      fmt::format("{}: {} passed", counted(findings.results.size(), "input"), findings.count(Outcome::pass));
  for (const auto& [outcome, words] :
       {std::pair(Outcome::fail, "failed"), std::pair(Outcome::timeout, "timed out"),
        std::pair(Outcome::flaky, "flaky"), std::pair(Outcome::error, "could not run")}) {
    if (const std::size_t count = findings.count(outcome)) text += fmt::format(", {} {}", count, words);
  }
  if (!findings.bugs.empty()) {
    text += "; " + counted(findings.bugs.size(), "bug");
    if (findings.has_baseline) text += fmt::format(", {} new", findings.new_bugs());
  }
  return text + partial_run_words(findings);
}

}  // namespace

std::string render_replay_text(const Findings& findings, const Style& style) {
  std::string out;
  for (const InputResult& result : findings.results) {
    if (result.outcome != Outcome::pass || style.verbose) out += replay_row(result, findings, style);
  }
  if (!out.empty()) out += '\n';
  for (const Bug& bug : findings.bugs) {
    for (const std::string& remark : baseline_remarks(bug, findings)) {
      out += fmt::format("bug {}: {}\n", bug.id, printable(remark));
    }
  }
  for (const AbsentBug& bug : findings.absent)
    out += "no longer occurs: " + printable(absent_words(bug)) + '\n';
  const bool good = findings.new_bugs() == 0 && findings.count(Outcome::error) == 0 && findings.complete;
  return out + style.paint(good ? Colour::green : Colour::red, replay_summary(findings)) + '\n';
}

std::string render_replay_json(const Findings& findings) {
  Json head = {{"complete", findings.complete},
               {"shard", findings.shard},
               {"shards", findings.shards},
               {"bugs", Json::array()},
               {"absent", absent_json(findings.absent)}};
  for (const Bug& bug : findings.bugs) head["bugs"].push_back(bug_json(bug));
  return report_with_results("replay", std::move(head), findings);
}

}  // namespace fzt

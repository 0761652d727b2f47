#include "fzt/output/minimize.h"

#include <fmt/core.h>

#include "fzt/formats/go/quote.h"
#include "fzt/output/one_bug_internal.h"
#include "fzt/output/values.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {
namespace {

constexpr std::string_view kShrinkEnds[] = {"finished", "out-of-time", "interrupted"};

std::string preview_of(const Minimized& result) {
  constexpr std::size_t shown = 256;
  if (result.typed) return value_list(result.values, shown);
  const Bytes& bytes = result.values[0].data;
  const std::string quoted = go_quote(ByteView(bytes).substr(0, shown));
  return bytes.size() <= shown && !contains(quoted, "\\x") ? printable(quoted) + '\n'
                                                           : hex_dump(bytes, shown);
}

}  // namespace

std::string render_text(const Minimized& result, const Style& style) {
  if (!result.bug) return does_not_fail(result.input, result.runs, "minimize");
  std::string text =
      fmt::format("{}: {} -> {} in {}\n", printable(result.input), result.original_size,
                  style.paint(Colour::green, counted(result.size, "byte")), counted(result.runs, "run"));
  const auto row = [&](std::string_view label, std::string_view value) {
    text += fmt::format("  {:<10} {}\n", label, value);
  };
  row("bug", bug_line(result.bug->signature, result.bug->cause(), style));
  if (result.measured_failures < result.measured_runs) {
    row("flaky", fmt::format("the original showed it in {} of {} runs", result.measured_failures,
                             result.measured_runs));
  }
  row("saved as", printable(result.output));
  row("reproduce", result.reproduce);
  if (result.end != ShrinkEnd::finished) {
    row("stopped", fmt::format("{}; this is the best so far, and can be minimized again",
                               result.end == ShrinkEnd::interrupted ? "interrupted" : "at --max-time"));
  }
  if (result.fails_on_empty) {
    row("note", fmt::format("the target fails this way even on {}, so it may fail on every input",
                            result.typed ? "zero values" : "an empty input"));
  }
  for (const OtherBug& other : result.other_bugs) {
    row("other bug", bug_line(other.signature, other.cause, style));
    row("", "saved as " + printable(other.path));
  }
  text += '\n' + preview_of(result);
  if (style.verbose) {
    text += fmt::format("\n{:<24} {:>8} {:>12}\n", "pass", "runs", "bytes saved");
    for (const PassStats& pass : result.passes)
      text += fmt::format("{:<24} {:>8} {:>12}\n", pass.name, pass.runs, pass.bytes_saved);
  }
  return text;
}

std::string render_json(const Minimized& result) {
  Json document = {{"input", result.input}, {"output", nullptr},   {"original_size", result.original_size},
                   {"size", nullptr},       {"runs", result.runs}, {"bug", nullptr}};
  if (!result.bug) return json_report("minimize", std::move(document));
  document.update({{"output", result.output},
                   {"size", result.size},
                   {"bug", result.bug->signature.id},
                   {"kind", result.bug->signature.kind},
                   {"cause", result.bug->cause()},
                   {"place", describe(result.bug->signature.place)},
                   {"reproduce", result.reproduce},
                   {"end", kShrinkEnds[static_cast<int>(result.end)]},
                   {"fails_on_empty", result.fails_on_empty},
                   {"failure_rate", static_cast<double>(result.measured_failures) / result.measured_runs},
                   {"other_bugs", Json::array()},
                   {"passes", Json::array()}});
  for (const OtherBug& other : result.other_bugs) {
    document["other_bugs"].push_back({{"bug", other.signature.id},
                                      {"cause", other.cause},
                                      {"place", describe(other.signature.place)},
                                      {"input", other.path}});
  }
  for (const PassStats& pass : result.passes) {
    document["passes"].push_back(
        {{"name", pass.name}, {"runs", pass.runs}, {"bytes_saved", pass.bytes_saved}});
  }
  return json_report("minimize", std::move(document));
}

}  // namespace fzt

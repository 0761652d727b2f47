#include "fzt/output/replay.h"

#include <fmt/format.h>

#include "fzt/output/findings_words_internal.h"
#include "fzt/workflow/findings_json_internal.h"

namespace fzt {
namespace {

/// "at PLACE, bug ID", with the bug's status if there is a baseline.
std::string replayed_bug_words(const Bug& bug, const Findings& findings) {
  const Frame& place = bug.signature().place;
  const char* status = !findings.has_baseline ? "" : bug.known ? "known " : "new ";
  return fmt::format("{}{}bug {}", place == Frame{} ? "" : "at " + describe(place) + ", ", status, bug.id);
}

std::string replay_cause(const InputResult& result) {
  return result.outcome == Outcome::flaky ? failure_rate(result) + ": " + result.cause : result.cause;
}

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

struct JunitCounts {
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
};

/// What goes inside a <testcase>.
std::string junit_verdict(const InputResult& result, const Findings& findings, JunitCounts& counts) {
  if (result.outcome == Outcome::pass) return {};
  const std::string message = xml_text(replay_cause(result));
  if (result.outcome == Outcome::error) {
    ++counts.errors;
    return fmt::format(R"(<error type="error" message="{}"/>)", message);
  }
  const Bug* bug = findings.find_bug(result.bug);
  const std::string place = bug != nullptr ? xml_text(replayed_bug_words(*bug, findings)) : "";
  if (bug != nullptr && bug->known) {
    ++counts.skipped;
    return fmt::format(R"(<skipped message="{}{}{}"/>)", place, bug->note.empty() ? "" : ": ",
                       xml_text(bug->note));
  }
  ++counts.failures;
  return fmt::format("<failure type=\"{0}\" message=\"{1}\">{1}\n{2}\n{3}</failure>",
                     outcome_name(result.outcome), message, place, xml_text(result.reproduce));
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
  nlohmann::ordered_json head = {{"schema", 1},
                                 {"report", "fzt replay"},
                                 {"complete", findings.complete},
                                 {"shard", findings.shard},
                                 {"shards", findings.shards},
                                 {"bugs", nlohmann::ordered_json::array()},
                                 {"absent", absent_json(findings.absent)}};
  for (const Bug& bug : findings.bugs) head["bugs"].push_back(bug_json(bug));
  return json_with_results(head, findings);
}

std::string render_junit(const Findings& findings) {
  JunitCounts counts;
  std::string cases;
  const auto add_case = [&](std::string_view folder, std::string_view name, std::string_view verdict) {
    cases += fmt::format("  <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml_text(folder),
                         xml_text(name), verdict);
  };
  for (const InputResult& result : findings.results) {
    const std::string_view name = base_name(result.input);
    const std::size_t slash = result.input.rfind('/');
    add_case(slash == std::string::npos ? "." : result.input.substr(0, slash), name,
             junit_verdict(result, findings, counts));
  }
  if (!findings.complete) {
    ++counts.errors;
    add_case("fzt", "every input ran", R"(<error type="interrupted" message="the run was interrupted"/>)");
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
      " <testsuite name=\"fzt replay\" {0} skipped=\"{1}\">\n{2} </testsuite>\n</testsuites>\n",
      fmt::format(R"(tests="{}" failures="{}" errors="{}")",
                  findings.results.size() + (findings.complete ? 0 : 1), counts.failures, counts.errors),
      counts.skipped, cases);
}

}  // namespace fzt

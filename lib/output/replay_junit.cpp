#include <fmt/core.h>

#include "fzt/output/escape_internal.h"
#include "fzt/output/findings_words_internal.h"
#include "fzt/output/replay.h"

namespace fzt {
namespace {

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

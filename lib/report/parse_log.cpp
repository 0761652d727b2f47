// Which of the reports in a saved log are one failure.

#include <re2/re2.h>

#include <algorithm>

#include "fzt/base/text.h"
#include "fzt/report/mentions_internal.h"
#include "fzt/report/parse.h"

namespace fzt {
namespace {

/// Removes terminal colours, and the timestamps and job names that CI systems put before each line.
std::string without_decoration(std::string_view log) {
  static const RE2 colour(R"(\x1b\[[0-9;?]*[A-Za-z]|\x1b\([A-Z])", RE2::Latin1);
  static const RE2 prefix(
      R"((?m)^(?:[^\t\n]+\t[^\t\n]+\t|[\w.-]+ +\| |Step #\d+[^:\n]*: )?)"
      R"((?:\xef\xbb\xbf)?(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\w{3} +\d+ )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?|\[ *\d+\.\d+\]) ?)",
      RE2::Latin1);
  std::string plain(without_bom(log));
  RE2::GlobalReplace(&plain, colour, "");
  RE2::GlobalReplace(&plain, prefix, "");
  std::ranges::replace(plain, '\r', '\n');
  // As a log is when copied from a terminal or a web page.
  static const RE2 hard_space(R"(\xc2\xa0)", RE2::Latin1);
  static const RE2 padding(R"((?m)[ \t]+$)", RE2::Latin1);
  RE2::GlobalReplace(&plain, hard_space, " ");
  RE2::GlobalReplace(&plain, padding, "");
  return plain;
}

}  // namespace

std::vector<CrashReport> parse_log(std::string_view log) {
  const std::string plain = without_decoration(log);
  std::vector<std::string_view> lines = split_lines(plain);
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  std::vector<Mention> found = find_reports(lines);

  std::vector<CrashReport> reports;
  for (std::size_t i = 0; i < found.size(); ++i) {
    Mention& mention = found[i];
    const auto nearby = [&](std::size_t other) {
      return other < found.size() && found[other].first <= mention.end + kNearbyLines &&
             mention.first <= found[other].end + kNearbyLines;
    };
    if (mention.role == Mention::Role::test_failure) {
      // A test that panics or races fails too; that is one failure.
      const bool panics = nearby(i + 1) && found[i + 1].role == Mention::Role::panic && is_go(found[i + 1]);
      const auto races = [](const LoggedLine& line) {
        return line.message.starts_with("race detected during");
      };
      if (panics || std::ranges::any_of(mention.report.logged, races)) continue;
    }
    const bool ends_in_abort =
        mention.role == Mention::Role::panic && nearby(i + 1) && is_abort(found[i + 1].report);
    if (ends_in_abort) adopt_stack(mention, found[++i]);
    reports.push_back(finished_report(lines, mention));
  }
  return reports;
}

}  // namespace fzt

// Rust panics, in the form since 1.73 and the one before, with the backtrace of RUST_BACKTRACE if present.

#include <re2/re2.h>

#include "fzt/base/text.h"
#include "fzt/report/dialects_internal.h"
#include "fzt/report/names.h"

namespace fzt {
namespace {

constexpr KindSign kRustKinds[] = {
    {"index out of bounds", "index-out-of-range"},
    {"out of range for slice", "slice-bounds-out-of-range"},
    {"slice index starts at", "slice-bounds-out-of-range"},
    {"attempt to divide by zero", "division-by-zero"},
    {"with a divisor of zero", "division-by-zero"},
    {" with overflow", "integer-overflow"},
    {"::unwrap()` on ", "failed-unwrap"},
};

/// Reads "N: function" lines, each perhaps followed by "at file:line", leaving `i` after them.
Stack read_rust_backtrace(Lines lines, std::size_t& i) {
  static const RE2 call(R"(\s*\d+: +(?:0x[0-9a-f]+ - )?(.*))");
  static const RE2 source(R"(\s*at (.*?):(\d+)(?::\d+)?)");
  Stack stack;
  for (std::string function; i < lines.size(); ++i) {
    if (RE2::FullMatch(lines[i], call, &function)) {
      stack.push_back({.function = plain_function_name(function)});
    } else if (stack.empty() || !RE2::FullMatch(lines[i], source, &stack.back().file, &stack.back().line)) {
      break;
    }
  }
  return stack;
}

}  // namespace

void find_rust_reports(Lines lines, std::vector<Mention>& found) {
  static const RE2 current(R"(thread '.*' (?:\(\d+\) )?panicked at (.+\.rs):(\d+):\d+:$)");
  static const RE2 older(R"(thread '.*' panicked at '(.*?)(?:', (\S+\.rs):(\d+):\d+)?$)");
  static const RE2 older_end(R"(', (\S+\.rs):(\d+):\d+$)");
  constexpr std::size_t longest_message = 50;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!contains(lines[i], "panicked at ")) continue;
    Mention mention{.role = Mention::Role::panic, .first = i};
    CrashReport& report = mention.report;
    Frame place;
    if (RE2::PartialMatch(lines[i], current, &place.file, &place.line)) {
      if (i + 1 < lines.size()) report.message = lines[++i];
    } else if (RE2::PartialMatch(lines[i], older, &report.message)) {
      std::size_t last = i;
      while (last < std::min(lines.size(), i + longest_message) &&
             !RE2::PartialMatch(lines[last], older_end, &place.file, &place.line))
        ++last;
      if (place.line == 0) continue;
      i = last;
    } else {
      continue;
    }
    // The runtime's own panic on meeting a C frame only follows from the first.
    if (contains(report.message, "panic in a function that cannot unwind")) continue;
    report.kind = kind_by_sign(report.message, kRustKinds, "panic");
    report.logged.push_back({place, report.message});
    mention.end = i + 1;
    for (std::size_t next = i + 1;
         next < std::min(lines.size(), i + longest_message) && !contains(lines[next], "panicked at ");) {
      if (!contains(lines[next++], "stack backtrace:")) continue;
      report.stack = read_rust_backtrace(lines, next);
      mention.end = next;
      break;
    }
    found.push_back(std::move(mention));
  }
}

}  // namespace fzt

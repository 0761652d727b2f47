// Go: panics and fatal errors with their goroutine dumps, data races, and failed tests. Indentation is
// ignored, because `go test` indents whatever a fuzzing worker reports.

#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "fzt/base/text.h"
#include "fzt/report/dialects_internal.h"
#include "fzt/report/names.h"

namespace fzt {
namespace {

constexpr KindSign kGoKinds[] = {
    {"runtime error: index out of range", "index-out-of-range"},
    {"runtime error: slice bounds out of range", "slice-bounds-out-of-range"},
    {"runtime error: invalid memory address", "nil-dereference"},
    {"runtime error: integer divide by zero", "division-by-zero"},
    {"runtime error: makeslice", "makeslice-out-of-range"},
    {"runtime error: ", "runtime-error"},
    {"assignment to entry in nil map", "nil-map-write"},
    {"interface conversion: ", "type-assertion"},
    {"fatal error: stack overflow", "stack-overflow"},
    {"all goroutines are asleep", "deadlock"},
    {"fatal error: concurrent map", "concurrent-map-access"},
    {"out of memory", "out-of-memory"},
    {"panic: test timed out", "timeout"},
    {"panic: deadlocked!", "timeout"},
    {"SIGQUIT: ", "timeout"},
    {"unexpected call to os.Exit", "exit"},
    {"runtime.Goexit", "goexit"},
    {"fatal error: ", "fatal-error"},
};

/// The frame whose function is on lines[i] and whose file is on the next.
std::optional<Frame> go_frame_at(Lines lines, std::size_t i) {
  static const RE2 source(R"(\s*(.+\.(?:go|s)):(\d+)(?: .*)?)");
  static const RE2 call(R"(\s*(?:created by )?(\S+?)(?:\([^()]*\)| in goroutine \d+)?)");
  Frame frame;
  if (i + 1 >= lines.size() || !RE2::FullMatch(lines[i + 1], source, &frame.file, &frame.line))
    return std::nullopt;
  if (!RE2::FullMatch(lines[i], call, &frame.function)) return std::nullopt;
  frame.function = plain_go_name(frame.function);
  return frame;
}

/// Reads frames from lines[i] on, leaving `i` after them.
Stack read_go_stack(Lines lines, std::size_t& i) {
  Stack stack;
  while (i < lines.size()) {
    if (const auto frame = go_frame_at(lines, i)) {
      if (!contains(lines[i], "created by ")) stack.push_back(*frame);
      i += 2;
    } else if (contains(lines[i], "frames elided...") || contains(lines[i], "stack unavailable")) {
      ++i;
    } else {
      break;
    }
  }
  // What is above the first panic only recovered and reported it.
  const auto panic = std::find_if(stack.rbegin(), stack.rend(), [](const Frame& frame) {
    return frame.function == "panic" || frame.function == "runtime.gopanic" ||
           frame.function == "runtime.Goexit";
  });
  stack.erase(stack.begin(), panic.base());
  return stack;
}

bool opens_goroutine(std::string_view line) {
  static const RE2 header(R"(goroutine \d+ (?:gp=.* )?\[[^\]]*\]:$)");
  return contains(line, "goroutine ") && RE2::PartialMatch(line, header);
}

/// The part of `line` from where it announces a crash; empty if it does not.
std::string_view crash_headline(std::string_view line) {
  for (const std::string_view opening :
       {"panic: ", "fatal error: ", "SIGQUIT: ", "SIGSEGV: s", "SIGABRT: ", "test executed panic(nil)"}) {
    const std::size_t at = line.find(opening);
    if (at != std::string_view::npos && !contains(line, "[signal ")) return line.substr(at);
  }
  return {};
}

/// The goroutine to blame: in a hang the one that runs the input, else the first that ran any of the
/// program's code.
Stack culprit_of(std::vector<Stack> goroutines, bool hang) {
  const auto calls = [](auto predicate) {
    return [=](const Stack& stack) { return std::ranges::any_of(stack, predicate, &Frame::function); };
  };
  auto chosen = goroutines.end();
  if (hang) {
    chosen = std::ranges::find_if(goroutines, calls([](const std::string& name) {
                                    return name.starts_with("testing.(*F).Fuzz.func1.") &&
                                           name != "testing.(*F).Fuzz.func1";
                                  }));
  }
  if (chosen == goroutines.end()) {
    chosen = std::ranges::find_if(
        goroutines, calls([](const std::string& name) { return !name.starts_with("runtime."); }));
  }
  return chosen == goroutines.end() ? Stack() : std::move(*chosen);
}

/// Reads the dump that opens at lines[i] and belongs to the headline on lines[headline].
Mention read_go_crash(Lines lines, std::size_t headline, std::size_t& i) {
  static const RE2 decoration(R"(^panic: | \[recovered.*\]$| ?goroutine \d+ \[running\]:$)");
  std::vector<Stack> goroutines;
  Mention mention{.role = Mention::Role::panic, .first = headline};
  while (i < lines.size() && (opens_goroutine(lines[i]) || trim(lines[i]).empty())) {
    if (!opens_goroutine(lines[i++])) continue;
    goroutines.push_back(read_go_stack(lines, i));
    mention.end = i;
  }
  CrashReport& report = mention.report;
  report.message = crash_headline(lines[headline]);
  report.kind = kind_by_sign(report.message, kGoKinds, "panic");
  RE2::GlobalReplace(&report.message, decoration, "");
  report.stack = culprit_of(std::move(goroutines), report.kind == "timeout" || report.kind == "deadlock");
  return mention;
}

Mention read_go_race(Lines lines, std::size_t& i) {
  Mention mention{.report = {.kind = "data-race"}, .role = Mention::Role::recoverable, .first = i++};
  for (Stack* stack : {&mention.report.stack, &mention.report.raced}) {
    while (i < lines.size() && !go_frame_at(lines, i) && !contains(lines[i], "==========")) ++i;
    *stack = read_go_stack(lines, i);
  }
  mention.end = i;
  return mention;
}

/// Test logs come after "--- FAIL", or before it with -v.
void find_go_test_failures(Lines lines, std::vector<Mention>& found) {
  static const RE2 logged(R"(\s+([^\s:]+\.go):(\d+): ?(.*))");
  Mention open{.report = {.kind = "test-failure"}, .role = Mention::Role::test_failure};
  bool failed = false;
  const auto close = [&](std::size_t next) {
    if (failed) found.push_back(open);
    open.report.logged.clear();
    open.first = next;
    failed = false;
  };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    LoggedLine line;
    if (contains(lines[i], "--- FAIL: ")) {
      const bool is_subtest = i > 0 && contains(lines[i - 1], "--- FAIL: ");
      if (failed && !is_subtest) close(i);
      if (!failed && open.report.logged.empty()) open.first = i;
      failed = true;
      open.end = i + 1;
    } else if (contains(lines[i], ".go:") &&
               RE2::FullMatch(lines[i], logged, &line.place.file, &line.place.line, &line.message)) {
      open.report.logged.push_back(line);
      open.end = i + 1;
    } else if (lines[i].starts_with("=== RUN") && failed) {
      close(i);
    }
  }
  close(lines.size());
}

}  // namespace

void find_go_reports(Lines lines, std::vector<Mention>& found) {
  std::optional<std::size_t> headline;
  for (std::size_t i = 0; i < lines.size();) {
    if (contains(lines[i], "WARNING: DATA RACE")) {
      found.push_back(read_go_race(lines, i));
      continue;
    }
    // A panic that is raised again is listed under the first one.
    const bool repeats = headline && *headline + 1 == i && contains(lines[*headline], " [recovered");
    if (!repeats && !crash_headline(lines[i]).empty()) headline = i;
    if (headline && opens_goroutine(lines[i])) {
      found.push_back(read_go_crash(lines, *headline, i));
      headline.reset();
    } else {
      ++i;
    }
  }
  find_go_test_failures(lines, found);
}

}  // namespace fzt

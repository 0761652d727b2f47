#include <fmt/core.h>

#include <cstring>

#include "fzt/exec/launch_internal.h"
#include "fzt/exec/runner.h"
#include "fzt/report/parse.h"

namespace fzt {
namespace {

using End = Execution::End;

/// A failure that printed no report.
std::optional<CrashReport> failure_by_status(const Execution& run, const Target& target) {
  if (run.end == End::signalled) {
    const char* name = sigabbrev_np(run.code);
    return CrashReport{.kind = name != nullptr ? name : fmt::format("signal-{}", run.code)};
  }
  if (run.end == End::finished && run.code == kSanitizerExitCode && target.sanitized) {
    return CrashReport{.kind = "sanitizer-error"};
  }
  if (run.end != End::left_harness && (run.code == 0 || target.driver == Driver::none)) return std::nullopt;
  CrashReport report{.kind = "exit", .message = fmt::format("with status {}", run.code)};
  // log.Fatal leaves its message and nothing else.
  if (target.driver == Driver::go_test && run.code == 1) report.last_words = last_line(run.output);
  return report;
}

}  // namespace

std::optional<CrashReport> failure_of(const Execution& run, const Target& target) {
  if (run.end == End::not_run) return std::nullopt;
  const bool at_limit = run.end == End::timed_out || run.end == End::out_of_memory;
  std::optional<CrashReport> report =
      parse_output(run.output, {.ended_badly = run.end != End::finished || run.code != 0,
                                .exit_code = run.end == End::signalled ? -1 : run.code,
                                .sampled = at_limit,
                                .go_test = target.driver == Driver::go_test,
                                .go_runtime = target.go_runtime,
                                .rust_runtime = target.rust_runtime});
  if (at_limit) {
    if (!report) report.emplace();
    *report = {.kind = run.end == End::timed_out ? "timeout" : "out-of-memory",
               .stack = std::move(report->stack),
               .samples = std::move(report->samples)};
  }
  if (report) return report;
  report = failure_by_status(run, target);
  constexpr std::size_t shown = 2000;
  if (report) report->text = run.output.substr(run.output.size() - std::min(shown, run.output.size()));
  return report;
}

}  // namespace fzt

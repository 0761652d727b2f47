#include <fmt/core.h>
#include <sys/wait.h>

#include <cstring>

#include "fzt/agent/protocol.h"
#include "fzt/exec/runner.h"
#include "fzt/exec/verdict_internal.h"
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
  if (run.end == End::finished && run.code == agent::kSanitizerExitCode && target.sanitized) {
    return CrashReport{.kind = "sanitizer-error"};
  }
  if (run.end != End::left_harness && (run.code == 0 || target.driver == Driver::none)) return std::nullopt;
  CrashReport report{.kind = "exit", .message = fmt::format("with status {}", run.code)};
  // log.Fatal leaves its message and nothing else.
  if (target.driver == Driver::go_test && run.code == 1) report.last_words = last_line(run.output);
  return report;
}

}  // namespace

void set_end(Execution& execution, int wait_status) {
  execution.end = WIFSIGNALED(wait_status) ? End::signalled : End::finished;
  execution.code = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

void check_command_run(Execution& execution, const Target& target, const InputFile& input) {
  execution.input_read = input.was_read();
  if (execution.end != End::finished) return;
  // A shell reports its child's death as 128 plus the signal.
  if (target.wrapper && !agent::fatal_signal_name(execution.code - 128).empty())
    return set_end(execution, execution.code - 128);
  if (target.driver == Driver::none || !execution.input_read) return;
  const std::string proof =
      target.driver == Driver::libfuzzer ? "Executed " + input.path() : std::string(agent::kAflDriverSign);
  if (!contains(execution.output, proof) && execution.code != agent::kSanitizerExitCode)
    execution.end = End::left_harness;
}

std::string_view refusal_of(const Target& target, ByteView input) {
  if (target.driver != Driver::afl_driver) return {};
  if (input.empty()) return "AFL++'s driver does not run an empty file";
  return input.size() > 1 << 20 ? "AFL++'s driver would run only the first 1 MiB" : "";
}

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

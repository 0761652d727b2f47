// The second try at a report. It goes to files, where closing stderr cannot lose it, and a crash is traced.

#include <algorithm>

#include "fzt/agent/protocol.h"
#include "fzt/exec/process_internal.h"
#include "fzt/exec/runners_internal.h"
#include "fzt/exec/tracer_internal.h"
#include "fzt/exec/verdict_internal.h"

namespace fzt {
namespace {

class RecoveringRunner : public Runner {
 public:
  RecoveringRunner(std::unique_ptr<Runner> runner, RunnerKind kind, const Target& target,
                   RunnerOptions options)
      : runner_(std::move(runner)), kind_(kind), target_(target), options_(std::move(options)) {}

  Execution run(ByteView input, const RunLimits& limits) override {
    Execution execution = runner_->run(input, limits);
    if (lacks_report(execution) && refusal_of(target_, input).empty()) recover(execution, input, limits);
    return execution;
  }

  void warm_up() override { runner_->warm_up(); }
  void reset() override { runner_->reset(); }

 private:
  using End = Execution::End;

  /// Where the agent is absent, the program's own handler may have turned a fault into a plain exit.
  bool may_have_faulted(const Execution& run) const {
    if (run.end == End::signalled) return run.code != SIGKILL;
    return run.end == End::finished && run.code != 0 && !target_.preloadable && !target_.go_runtime;
  }

  bool lacks_report(const Execution& run) const {
    const bool failed =
        may_have_faulted(run) ||
        (run.end == End::finished && run.code == agent::kSanitizerExitCode && target_.sanitized) ||
        (run.end == End::left_harness && (kind_ != RunnerKind::harness || run.code == 77));
    return failed && target_.delivery != Delivery::harness_only && !contains(run.output, agent::kFrameMark);
  }

  void recover(Execution& execution, ByteView input, const RunLimits& limits) const {
    InputFile file(options_.input_suffix);
    file.write(input);
    const TempFolder logs(file.folder().path());
    Launch launch = native_launch(target_, file, options_, watching_mode(target_), logs / "log");
    const bool trace = may_have_faulted(execution);
    // The leak checker is itself a tracer.
    if (trace) launch.environment["LSAN_OPTIONS"] += ":detect_leaks=0";

    std::optional<CrashTracer> tracer;
    {
      Process process(launch, options_);
      if (trace) tracer.emplace(process.keeper());
      process.start();
      if (process.await_command(-1, target_, file, limits.timeout) != Process::Event::ended) return;
    }
    std::vector<fs::path> names(fs::directory_iterator(logs.path()), {});
    std::ranges::sort(names);
    std::string recovered;
    for (const fs::path& name : names) recovered += '\n' + read_file(name);
    const bool has_report = contains(recovered, agent::kFrameMark);
    if (tracer && !has_report) recovered = tracer->take_record();
    // The harness did return; it only kept the driver from saying so.
    if (execution.end == End::left_harness && execution.code == 0 && !has_report &&
        contains(recovered, agent::kOrderlyExit)) {
      execution.end = End::finished;
    }
    execution.output += recovered;
  }

  std::unique_ptr<Runner> runner_;
  RunnerKind kind_;
  const Target& target_;
  RunnerOptions options_;
};

}  // namespace

std::unique_ptr<Runner> with_report_recovery(std::unique_ptr<Runner> runner, RunnerKind kind,
                                             const Target& target, const RunnerOptions& options) {
  return std::make_unique<RecoveringRunner>(std::move(runner), kind, target, options);
}

}  // namespace fzt

// A new process for each input: the user's own command, and the measure of every other runner.

#include "fzt/agent/protocol.h"
#include "fzt/exec/process_internal.h"
#include "fzt/exec/procfs_internal.h"
#include "fzt/exec/runners_internal.h"
#include "fzt/exec/verdict_internal.h"

namespace fzt {
namespace {

class ProcessRunner : public Runner {
 public:
  ProcessRunner(const Target& target, RunnerOptions options, std::string_view agent_mode)
      : target_(target),
        options_(std::move(options)),
        agent_mode_(agent_mode),
        input_(options_.input_suffix) {}

  Execution run(ByteView input, const RunLimits& limits) override {
    if (options_.coverage) throw RunnerUnfit("coverage cannot be read from a new process");
    if (const std::string_view why = refusal_of(target_, input); !why.empty()) {
      return {.end = Execution::End::not_run, .output = std::string(why)};
    }
    input_.write(input);
    std::unique_ptr<Process> process = std::move(idle_);
    if (process == nullptr)
      process = std::make_unique<Process>(native_launch(target_, input_, options_, agent_mode_), options_);
    process->start();
    const Process::Event event = process->await_command(-1, target_, input_, limits.timeout);
    Execution execution;
    if (event == Process::Event::ended) {
      execution.output = process->take_output();
      set_end(execution, process->wait_status());
      idle_ = std::move(process);
    } else {
      execution = stop(*process, event, limits);
    }
    check_command_run(execution, target_, input_);
    return execution;
  }

 private:
  Execution stop(Process& process, Process::Event limit, const RunLimits& limits) const {
    const int signal = !limits.want_stack                           ? 0
                       : target_.go_runtime && !target_.preloadable ? SIGQUIT
                                                                    : agent::kSampleSignal;
    return process.stop_at_limit(limit, signal, -1,
                                 target_.wrapper ? process_tree(process.pid()).size() - 1 : 0);
  }

  const Target& target_;
  RunnerOptions options_;
  std::string_view agent_mode_;
  InputFile input_;
  /// A keeper whose last run ended by itself.
  std::unique_ptr<Process> idle_;
};

}  // namespace

std::string_view watching_mode(const Target& target) {
  // libFuzzer reports an exit() from the harness itself.
  return target.driver == Driver::afl_driver && !target.wrapper ? agent::kGuard : agent::kWatch;
}

std::unique_ptr<Runner> make_process_runner(const Target& target, const RunnerOptions& options) {
  return std::make_unique<ProcessRunner>(target, options, watching_mode(target));
}

Execution run_probe(const Target& target, std::string_view agent_mode, const Monitor& monitor) {
  return ProcessRunner(target, {.monitor = monitor}, agent_mode)
      .run("\n", {.timeout = std::chrono::seconds(5), .want_stack = false});
}

}  // namespace fzt

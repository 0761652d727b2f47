#pragma once

#include <sys/types.h>

#include <functional>

#include "fzt/exec/runner.h"

namespace fzt {

std::unique_ptr<Runner> make_fork_server(RunnerKind kind, const Target& target, const RunnerOptions& options);
std::unique_ptr<Runner> make_process_runner(const Target& target, const RunnerOptions& options);
std::unique_ptr<Runner> make_go_worker(const Target& target, const RunnerOptions& options);
std::unique_ptr<Runner> make_go_test_runner(const Target& target, const RunnerOptions& options);

/// Runs an input again, by slower means, when it failed without a report: the target is static, or closed
/// its stderr, or ran out of stack on a thread.
std::unique_ptr<Runner> with_report_recovery(std::unique_ptr<Runner> runner, RunnerKind kind,
                                             const Target& target, const RunnerOptions& options);

/// Runs the target once, briefly, on a trivial input.
Execution run_probe(const Target& target, std::string_view agent_mode, const Monitor& monitor);

/// The agent's mode for a new process of this target.
std::string_view watching_mode(const Target& target);

}  // namespace fzt

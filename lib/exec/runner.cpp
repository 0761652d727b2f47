#include "fzt/exec/runner.h"

#include "fzt/exec/runners_internal.h"

namespace fzt {

bool runner_fits(RunnerKind kind, const Target& target) {
  const bool forkable = target.preloadable && !target.wrapper;
  const bool has_command = target.delivery != Delivery::harness_only;
  switch (kind) {
    case RunnerKind::harness:
      return forkable && target.harness != 0;
    case RunnerKind::main:
      return forkable && has_command;
    case RunnerKind::go_worker:
      return target.driver == Driver::go_test && target.go_seed.empty();
    case RunnerKind::process:
      return has_command;
  }
  return false;
}

std::vector<RunnerKind> runners_for(const Target& target, bool screening) {
  const bool through_main =
      target.driver == Driver::none && target.delivery != Delivery::harness_only && !screening;
  std::vector<RunnerKind> kinds;
  for (const RunnerKind kind :
       {RunnerKind::harness, RunnerKind::main, RunnerKind::go_worker, RunnerKind::process}) {
    if (runner_fits(kind, target) && !(kind == RunnerKind::harness && through_main)) kinds.push_back(kind);
  }
  return kinds;
}

std::unique_ptr<Runner> make_runner(RunnerKind kind, const Target& target, const RunnerOptions& options) {
  if (target.driver == Driver::go_test) {
    return kind == RunnerKind::go_worker ? make_go_worker(target, options)
                                         : make_go_test_runner(target, options);
  }
  return with_report_recovery(kind == RunnerKind::process ? make_process_runner(target, options)
                                                          : make_fork_server(kind, target, options),
                              kind, target, options);
}

}  // namespace fzt

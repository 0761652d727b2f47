#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "fzt/exec/runner.h"

namespace fzt {

/// A runner for each worker, all of the first kind that works on the target.
class RunnerPool {
 public:
  /// `kinds` are tried in order; `target` must outlive the pool.
  RunnerPool(const Target& target, std::vector<RunnerKind> kinds, RunnerOptions options, unsigned workers);
  ~RunnerPool();

  /// Thread-safe: runs for one `worker` take turns. Throws RunnerUnfit if no kind works.
  Execution run(unsigned worker, ByteView input, const RunLimits& limits);
  /// Starts the worker's runner, if it can. What goes wrong is left for `run` to meet.
  void warm_up(unsigned worker);
  /// The worker's next input starts from clean state.
  void reset(unsigned worker);

  const std::vector<RunnerKind>& kinds() const { return kinds_; }
  RunnerKind kind() const { return kinds_[level_]; }
  /// Gives up `kind` if it is still the current one. False if there is no other to go to.
  bool step_down(RunnerKind kind, std::string_view why);

 private:
  struct Slot {
    std::unique_ptr<Runner> runner;
    RunnerKind kind{};
    std::mutex mutex;
  };

  Runner& runner_of(Slot& slot, RunnerKind kind);

  const Target& target_;
  std::vector<RunnerKind> kinds_;
  RunnerOptions options_;
  std::vector<Slot> slots_;
  std::mutex mutex_;
  std::atomic<std::size_t> level_ = 0;
};

/// `jobs` (0: the usable cores), lowered to what the limit on open files allows.
unsigned affordable_workers(unsigned jobs);

}  // namespace fzt

#include "fzt/exec/pool.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "fzt/base/parallel.h"

namespace fzt {

RunnerPool::RunnerPool(const Target& target, std::vector<RunnerKind> kinds, RunnerOptions options,
                       unsigned workers)
    : target_(target), kinds_(std::move(kinds)), options_(std::move(options)), slots_(workers) {}

RunnerPool::~RunnerPool() = default;

Runner& RunnerPool::runner_of(Slot& slot, RunnerKind kind) {
  if (slot.runner == nullptr || slot.kind != kind) {
    slot.runner = nullptr;
    slot.runner = make_runner(kind, target_, options_);
    slot.kind = kind;
  }
  return *slot.runner;
}

Execution RunnerPool::run(unsigned worker, ByteView input, const RunLimits& limits) {
  const std::lock_guard lock(slots_[worker].mutex);
  for (;;) {
    const RunnerKind current = kind();
    try {
      return runner_of(slots_[worker], current).run(input, limits);
    } catch (const RunnerUnfit& unfit) {
      if (step_down(current, unfit.what())) continue;
      throw RunnerUnfit(fmt::format("{}: the {} runner cannot be used: {}", target_.argv[0],
                                    runner_name(current), unfit.what()));
    }
  }
}

void RunnerPool::warm_up(unsigned worker) {
  const std::lock_guard lock(slots_[worker].mutex);
  try {
    runner_of(slots_[worker], kind()).warm_up();
  } catch (const std::exception&) {
    slots_[worker].runner = nullptr;
  }
}

void RunnerPool::reset(unsigned worker) {
  const std::lock_guard lock(slots_[worker].mutex);
  if (slots_[worker].runner != nullptr) slots_[worker].runner->reset();
}

bool RunnerPool::step_down(RunnerKind from, std::string_view why) {
  const std::lock_guard lock(mutex_);
  if (kind() != from) return true;
  if (level_ + 1 == kinds_.size()) return false;
  ++level_;
  options_.monitor.detail(
      fmt::format("using the {} runner rather than {}: {}", runner_name(kind()), runner_name(from), why));
  return true;
}

unsigned affordable_workers(unsigned jobs) {
  // A worker may hold up to three runners, and needs a few more descriptors while it starts one.
  constexpr rlim_t per_worker = 28;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return std::clamp<rlim_t>(files.rlim_cur / per_worker, 1, jobs != 0 ? jobs : usable_cores());
}

}  // namespace fzt

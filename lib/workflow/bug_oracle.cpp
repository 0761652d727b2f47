#include "fzt/workflow/bug_oracle.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "fzt/base/parallel.h"

namespace fzt {
namespace {

using namespace std::chrono_literals;

/// An input that passes this often is taken not to fail: a bug that shows 30% of the time is missed once
/// in 200,000.
constexpr unsigned kRunsToFind = 35;
constexpr unsigned kRunsToMeasure = 40;
/// Below this, a busy machine would make candidates time out.
constexpr Duration kShortestLimit = 100ms;

/// Enough tries that a candidate with the bug is wrongly rejected about once in 500, even if the measured
/// rate is somewhat too high.
unsigned tries_for(unsigned failures, unsigned runs) {
  if (failures == runs) return 1;
  const double rate = static_cast<double>(failures) / runs;
  const double low = std::max(rate - std::sqrt(rate * (1 - rate) / runs), 0.03);
  return static_cast<unsigned>(std::ceil(std::log(0.002) / std::log(1 - low)));
}

}  // namespace

BugOracle::BugOracle(Subject& subject, const Case& original, const std::string& path, bool any_failure)
    : subject_(subject), original_(original), any_failure_(any_failure) {
  for (const Isolation isolation : {Isolation::screen, Isolation::clean, Isolation::process}) {
    pools_[static_cast<int>(isolation)] = subject.make_pool(isolation, path);
  }
  // Where the same runners serve both, each starts the target only once.
  if (pool(Isolation::screen)->kinds() == pool(Isolation::clean)->kinds())
    pools_[static_cast<int>(Isolation::clean)] = pools_[static_cast<int>(Isolation::screen)];
  {
    const std::jthread second([&] {
      if (workers() > 1) pool(Isolation::clean)->warm_up(1);
    });
    find_bug(Isolation::clean);
  }
  if (bug_) measure(false);
}

void BugOracle::start_over(Isolation isolation) {
  find_bug(isolation);
  if (bug_) measure(true);
}

void BugOracle::find_bug(Isolation isolation) {
  bug_.reset();
  const Clock::time_point patience = Clock::now() + 20s;
  for (measured_runs_ = 0; !bug_ && measured_runs_ < kRunsToFind && Clock::now() < patience;) {
    ++measured_runs_;
    // Every few tries a new process has a turn, in case the fast runner hides the bug.
    isolation_ =
        measured_runs_ % 3 == 0 && pool(Isolation::process) != nullptr ? Isolation::process : isolation;
    const Clock::time_point start = Clock::now();
    const Execution execution = execute(original_.fed(), isolation_, 0, full_limits());
    run_time_ = elapsed_since(start);
    if (execution.end == Execution::End::not_run && measured_runs_ == 1) throw Error(execution.output);
    if (!execution.input_read && measured_runs_ == 1) throw subject_.unread_error(execution);
    if (!subject_.has_criteria() || subject_.meets_criteria(execution)) bug_ = subject_.judge(execution);
  }
  measured_failures_ = bug_ ? 1 : 0;
}

void BugOracle::measure(bool thoroughly) {
  const auto sample = [&](unsigned count) {
    std::vector<unsigned> runs(workers());
    std::vector<unsigned> failures(workers());
    parallel_for(count, workers(), [&](std::size_t, unsigned worker) {
      const Clock::time_point start = Clock::now();
      const bool reproduces = run(original_.fed(), isolation_, worker, full_limits()).reproduces;
      const std::lock_guard lock(mutex_);
      if (reproduces) run_time_ = std::min(run_time_, elapsed_since(start));
      ++runs[worker];
      ++measured_runs_;
      failures[worker] += reproduces ? 1 : 0;
      measured_failures_ += reproduces ? 1 : 0;
    });
    // A fork server that never shows the bug drew its luck before the fork.
    for (unsigned worker = 0; worker < workers(); ++worker) {
      if (runs[worker] >= kRunsToMeasure / 4 && failures[worker] == 0) return false;
    }
    return true;
  };

  const bool costly = hangs() || run_time_ > 500ms;
  if (!costly && !is_flaky()) sample(2);
  if (is_flaky() || (thoroughly && !costly)) {
    const Isolation found_at = isolation_;
    for (const Isolation isolation : {thoroughly ? found_at : Isolation::clean, Isolation::process}) {
      if (pool(isolation) == nullptr) continue;
      isolation_ = isolation;
      measured_runs_ = measured_failures_ = 0;
      if (sample(costly ? kRunsToMeasure / 4 : kRunsToMeasure) && measured_failures_ > 0) break;
    }
    // It did show once.
    if (measured_failures_ == 0) ++measured_runs_, ++measured_failures_;
  }
  tries_ = tries_for(measured_failures_, measured_runs_);

  const Duration derived = hangs() ? kShortestLimit : std::max(10 * run_time_, kShortestLimit);
  limits_ = {.timeout = subject_.options().timeout && !hangs() ? subject_.timeout()
                                                               : std::min(derived, subject_.timeout()),
             .want_stack = hangs() || bug_->signature.kind == "out-of-memory",
             .check_leaks = any_failure_ || subject_.has_criteria() || bug_->signature.kind == "memory-leak"};
}

Execution BugOracle::execute(ByteView fed, Isolation isolation, unsigned worker, RunLimits limits) {
  ++runs_;
  limits.isolated = isolation != Isolation::screen;
  return pool(isolation)->run(worker, fed, limits);
}

BugOracle::Trial BugOracle::run(ByteView fed, Isolation isolation, unsigned worker, const RunLimits& limits) {
  const Execution execution = execute(fed, isolation, worker, limits);
  Trial trial{.ran = execution.end != Execution::End::not_run};
  // Under a short limit, running out of time shows only that the candidate is not the crash.
  if (execution.end == Execution::End::timed_out && !hangs()) return trial;
  trial.crash = subject_.judge(execution);
  trial.reproduces = subject_.has_criteria()
                         ? subject_.meets_criteria(execution)
                         : trial.crash && (any_failure_ || same_bug(bug_->signature, trial.crash->signature));
  return trial;
}

BugOracle::Trial BugOracle::try_values(const Values& values, Isolation isolation, unsigned worker,
                                       const RunLimits& limits) {
  Bytes packed;
  try {
    if (original_.typed) packed = subject_.feed(values);
  } catch (const Unrepresentable&) {
    return {.ran = false};
  }
  Trial trial;
  for (unsigned tried = 0; tried < tries_ && trial.ran && !trial.reproduces; ++tried) {
    trial = run(original_.typed ? packed : values[0].data, isolation, worker, limits);
  }
  return trial;
}

Answer BugOracle::test(const Values& candidate, unsigned worker) {
  const Trial trial = try_values(candidate, isolation_, worker, limits_);
  if (trial.reproduces || !trial.crash || trial.crash->signature.kind == "timeout") return {trial.reproduces};
  const std::lock_guard lock(mutex_);
  auto known = std::ranges::find(other_bugs_, trial.crash->signature.id, &Signature::id);
  if (known == other_bugs_.end()) known = other_bugs_.insert(known, trial.crash->signature);
  return {false, static_cast<std::uint32_t>(known - other_bugs_.begin() + 1)};
}

Signature BugOracle::other_bug(std::uint32_t tag) {
  const std::lock_guard lock(mutex_);
  return other_bugs_.at(tag - 1);
}

bool BugOracle::can_screen() {
  const RunnerKind kind = pool(Isolation::screen)->kind();
  // A slow native target's own work dwarfs a fork.
  const bool worthwhile = kind == RunnerKind::go_worker || (kind == RunnerKind::harness && run_time_ < 50ms);
  if (!worthwhile || is_flaky() || isolation_ != Isolation::clean || hangs()) return false;
  try_values(zero_values(original_.values), Isolation::screen, 0, limits_);
  return run(original_.fed(), Isolation::screen, 0, limits_).reproduces;
}

std::optional<bool> BugOracle::confirm(const Values& values, Isolation isolation, unsigned worker) {
  if (pool(isolation) == nullptr) return std::nullopt;
  const Trial trial = try_values(values, isolation, worker, full_limits());
  const std::lock_guard lock(mutex_);
  if (trial.reproduces) last_confirmed_ = trial.crash;
  return trial.ran ? std::optional(trial.reproduces) : std::nullopt;
}

std::optional<Crash> BugOracle::last_confirmed() {
  const std::lock_guard lock(mutex_);
  return last_confirmed_;
}

std::optional<Crash> BugOracle::crash_of(const Values& values) {
  return try_values(values, std::max(isolation_, Isolation::clean), 0, full_limits()).crash;
}

bool BugOracle::lengthen_time_limit() {
  if (!hangs() || limits_.timeout >= subject_.timeout()) return false;
  limits_.timeout = std::min(10 * limits_.timeout, subject_.timeout());
  return true;
}

}  // namespace fzt

#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>

#include "fzt/base/duration.h"
#include "fzt/reduce/oracle.h"
#include "fzt/workflow/subject.h"

namespace fzt {

/// Answers whether other values still show the failure of one input, by running the target.
class BugOracle : public Oracle {
 public:
  /// Runs `original`, loaded `as_values` from `path`, to learn its bug and how reliably it shows. With
  /// `any_failure`, any crash counts as that bug. Tests start out at Isolation::clean.
  /// Throws Error if the target does not read its input.
  BugOracle(Subject& subject, const Case& original, const std::string& path, bool any_failure = false);

  /// Null if the original does not fail; the oracle is then of no further use.
  const Crash* bug() const { return bug_ ? &*bug_ : nullptr; }
  /// Of the original's runs, how many there were and how many showed the bug.
  unsigned measured_runs() const { return measured_runs_; }
  unsigned measured_failures() const { return measured_failures_; }
  bool is_flaky() const { return measured_failures_ < measured_runs_; }
  /// All runs of the target so far.
  std::size_t runs() const { return runs_; }

  unsigned workers() const override { return subject_.workers(); }
  /// A tag other than 0 is for other_bug().
  Answer test(const Values& candidate, unsigned worker) override;

  Isolation isolation() const { return isolation_; }
  void set_isolation(Isolation isolation) { isolation_ = isolation; }
  /// Whether a reused process is worth using, and still shows the bug after another input.
  bool can_screen();

  /// Tests at a given isolation, under the full time limit. Empty if that cannot run the values.
  std::optional<bool> confirm(const Values& values, Isolation isolation, unsigned worker = 0);
  /// The failure of the last values that were confirmed; empty before any.
  std::optional<Crash> last_confirmed();
  /// The failure of `values` from clean state.
  std::optional<Crash> crash_of(const Values& values);
  /// The signature of the other bug that an answer's tag stands for.
  Signature other_bug(std::uint32_t tag);

  /// Takes the bug anew from runs at `isolation`, which tests then use, measuring its rate over more runs.
  void start_over(Isolation isolation);
  /// For a hang: gives candidates longer to finish. False if they already have the full limit.
  bool lengthen_time_limit();

 private:
  struct Trial {
    bool ran = true;
    bool reproduces = false;
    std::optional<Crash> crash;
  };

  RunnerPool* pool(Isolation isolation) { return pools_[static_cast<int>(isolation)].get(); }
  bool hangs() const { return bug_ && bug_->signature.kind == "timeout"; }
  RunLimits full_limits() const { return {.timeout = subject_.timeout()}; }
  Execution execute(ByteView fed, Isolation isolation, unsigned worker, RunLimits limits);
  Trial run(ByteView fed, Isolation isolation, unsigned worker, const RunLimits& limits);
  Trial try_values(const Values& values, Isolation isolation, unsigned worker, const RunLimits& limits);
  void find_bug(Isolation isolation);
  void measure(bool thoroughly);

  Subject& subject_;
  const Case& original_;
  bool any_failure_;
  std::array<std::shared_ptr<RunnerPool>, 4> pools_;
  Isolation isolation_ = Isolation::clean;

  std::optional<Crash> bug_;
  unsigned measured_runs_ = 0;
  unsigned measured_failures_ = 0;
  /// The original's quickest run.
  Duration run_time_{};
  RunLimits limits_;
  /// A candidate is rejected after this many runs without the bug.
  unsigned tries_ = 1;
  std::atomic<std::size_t> runs_ = 0;

  std::mutex mutex_;
  std::vector<Signature> other_bugs_;
  std::optional<Crash> last_confirmed_;
};

}  // namespace fzt

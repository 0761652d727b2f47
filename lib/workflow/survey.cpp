#include "fzt/workflow/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "fzt/base/parallel.h"

namespace fzt {
namespace {

/// What two runners must agree on: the site of the failure, or nothing for a pass.
std::string verdict_of(const std::optional<Crash>& crash) { return crash ? crash->signature.site : ""; }

/// One pass over the inputs, on one kind of runner.
class Sweep {
 public:
  Sweep(Subject& subject, const std::vector<Input>& inputs, const SurveyOptions& options, RunnerPool& fast,
        RunnerPool* exact)
      : subject_(subject),
        inputs_(inputs),
        options_(options),
        fast_(fast),
        exact_(exact),
        limits_{.timeout = subject.timeout()},
        results_(inputs.size()),
        verdicts_(inputs.size()) {}

  /// False if the fast runner turned out to be wrong about this target.
  bool run() {
    // The new process for the first input is started first, since it takes longest.
    std::optional<std::string> first_exact;
    parallel_for(inputs_.size() + 1, subject_.workers(), [&](std::size_t job, unsigned worker) {
      if (job == 0) {
        first_exact = exact_verdict(0, worker);
      } else {
        run_input(job - 1, worker);
        subject_.monitor().progress("running", ++done_, inputs_.size());
      }
    });
    if (!any_read_ && unread_) throw subject_.unread_error(*unread_);

    const std::vector<std::size_t> checked = examples_to_check();
    std::atomic<bool> sound = true;
    parallel_for(checked.size(), subject_.workers(), [&](std::size_t i, unsigned worker) {
      const std::size_t index = checked[i];
      const std::optional<std::string> exact = index == 0 ? first_exact : exact_verdict(index, worker);
      if (exact && *exact != verdicts_[index] && !is_unsteady(index, *exact, worker)) sound = false;
    });
    return sound;
  }

  Tally take(bool complete) {
    tally_.complete = complete;
    std::erase_if(results_, [](const InputResult& result) { return result.input.empty(); });
    tally_.results = std::move(results_);
    if (exited_nonzero_ > 0 && !subject_.has_criteria()) {
      subject_.monitor().note(
          fmt::format("{} made the target exit with a status other than 0, without a crash; --exit-code N "
                      "counts that as a failure",
                      counted(exited_nonzero_, "input")));
    }
    return std::move(tally_);
  }

 private:
  std::optional<Case> load(std::size_t index, std::string& problem) const {
    try {
      return subject_.load(inputs_[index]);
    } catch (const Error& error) {
      problem = reason_for(inputs_[index].path, error);
      return std::nullopt;
    }
  }

  void run_input(std::size_t index, unsigned worker) {
    InputResult result{.input = inputs_[index].path, .size = inputs_[index].size};
    if (const std::optional<Case> loaded = load(index, result.cause)) {
      std::optional<Crash> crash = run_repeatedly(*loaded, result, worker);
      verdicts_[index] = verdict_of(crash);
      if (crash) record(result, std::move(*crash), loaded->native);
    }
    if (result.runs == 0) result.outcome = Outcome::error;
    results_[index] = std::move(result);
  }

  /// Counts the runs and failures in `result`, and returns the failure to report.
  std::optional<Crash> run_repeatedly(const Case& loaded, InputResult& result, unsigned worker) {
    std::optional<Crash> reported;
    for (unsigned wanted = options_.repeat + options_.second_chances; result.runs < wanted;) {
      Execution execution = fast_.run(worker, loaded.fed(), limits_);
      if (execution.end == Execution::End::not_run) {
        result.cause = execution.output;
        break;
      }
      std::optional<Crash> crash = subject_.judge(execution);
      if (!crash && execution.code != 0 && result.runs == 0) ++exited_nonzero_;
      note_reading(std::move(execution));
      ++result.runs;
      if (!crash) continue;
      if (++result.failures == 1) {
        // In a shared process earlier inputs may be to blame, so it runs once more, and is flaky if it then
        // passes.
        const bool again = options_.shared_process && crash->signature.kind != "timeout";
        wanted = std::max(options_.repeat, again ? result.runs + 1 : 0);
      }
      if (options_.shared_process) fast_.reset(worker);
      if (!reported || options_.shared_process) reported = std::move(crash);
    }
    return reported;
  }

  void note_reading(Execution execution) {
    if (execution.input_read) any_read_ = true;
    if (any_read_) return;
    const std::lock_guard lock(mutex_);
    if (!unread_) unread_ = std::move(execution);
  }

  void record(InputResult& result, Crash crash, bool native) {
    result.reproduce = subject_.reproduce_command(result.input, native);
    const std::lock_guard lock(mutex_);
    tally_.note_failure(result, std::move(crash));
  }

  /// The first input, the first that passes, and the first of each site.
  std::vector<std::size_t> examples_to_check() const {
    std::vector<std::size_t> checked;
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < results_.size(); ++i) {
      const Outcome outcome = results_[i].outcome;
      // A hang is too slow to run twice, unless that is already done.
      const bool steady =
          outcome == Outcome::pass || outcome == Outcome::fail || (outcome == Outcome::timeout && i == 0);
      if (steady && seen.insert(verdicts_[i]).second) checked.push_back(i);
    }
    return checked;
  }

  /// Empty if there is nothing to compare with.
  std::optional<std::string> exact_verdict(std::size_t index, unsigned worker) {
    std::string problem;
    const bool compares = exact_ != nullptr && fast_.kind() != RunnerKind::process;
    const std::optional<Case> loaded = compares ? load(index, problem) : std::nullopt;
    if (!loaded) return std::nullopt;
    const Execution execution = exact_->run(worker, loaded->fed(), limits_);
    const std::optional<Crash> crash = subject_.judge(execution);
    // A new process also spends time on start-up, and an engine's driver may decline an input.
    if (execution.end == Execution::End::not_run || (!execution.input_read && !crash) ||
        execution.end == Execution::End::timed_out)
      return std::nullopt;
    return verdict_of(crash);
  }

  /// When the runners disagree, either the input varies by itself or one of them is wrong.
  bool is_unsteady(std::size_t index, const std::string& exact, unsigned worker) {
    constexpr int rounds = 4;
    const Case loaded = subject_.load(inputs_[index]);
    InputResult retried = results_[index];
    ++retried.runs;
    retried.failures += exact.empty() ? 0 : 1;
    std::optional<Crash> seen;
    bool varies = false;
    for (int run = 0; run < 2 * rounds; ++run) {
      fast_.reset(worker);
      std::optional<Crash> crash =
          subject_.judge((run % 2 == 0 ? fast_ : *exact_).run(worker, loaded.fed(), limits_));
      varies = varies || verdict_of(crash) != (run % 2 == 0 ? verdicts_[index] : exact);
      ++retried.runs;
      retried.failures += crash ? 1 : 0;
      if (!seen) seen = std::move(crash);
    }
    if (!varies) return false;
    if (retried.outcome == Outcome::pass && !seen) return false;
    if (retried.outcome == Outcome::pass) record(retried, std::move(*seen), loaded.native);
    if (retried.failures < retried.runs) retried.outcome = Outcome::flaky;
    results_[index] = std::move(retried);
    return true;
  }

  Subject& subject_;
  const std::vector<Input>& inputs_;
  const SurveyOptions& options_;
  RunnerPool& fast_;
  RunnerPool* exact_;
  RunLimits limits_;

  std::vector<InputResult> results_;
  std::vector<std::string> verdicts_;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<std::size_t> exited_nonzero_ = 0;
  std::atomic<bool> any_read_ = false;
  std::mutex mutex_;
  std::optional<Execution> unread_;
  Tally tally_;
};

/// Whether checking a faster runner against new processes would take longer than that runner saves.
bool is_quickest_in_new_processes(const Target& target, std::size_t inputs, const SurveyOptions& options) {
  // Go's worker is a new process too, and is only a little quicker to start than a test.
  constexpr std::size_t runs_to_repay_go_worker = 256;
  const std::size_t runs = inputs * options.repeat;
  if (target.driver == Driver::go_test && !options.shared_process) return runs < runs_to_repay_go_worker;
  return runs == 1 && target.driver != Driver::afl_driver;
}

}  // namespace

Tally survey(Subject& subject, const std::vector<Input>& inputs, const SurveyOptions& options) {
  if (inputs.empty()) return {};
  const std::string& like = inputs[0].path;
  const bool forced = subject.options().runner.has_value();
  auto exact = forced ? nullptr : subject.make_pool(Isolation::process, like);
  const bool direct =
      exact != nullptr && is_quickest_in_new_processes(subject.target(), inputs.size(), options);
  const auto fast =
      direct ? std::exchange(exact, nullptr)
             : subject.make_pool(options.shared_process ? Isolation::shared : Isolation::clean, like);
  for (;;) {
    Sweep sweep(subject, inputs, options, *fast, exact.get());
    try {
      const bool sound = sweep.run();
      if (!sound && fast->step_down(fast->kind(), "it disagrees with a new process")) continue;
    } catch (const Interrupted&) {
      return sweep.take(false);
    }
    subject.monitor().detail(
        fmt::format("ran {} on the {} runner", counted(inputs.size(), "input"), runner_name(fast->kind())));
    return sweep.take(true);
  }
}

}  // namespace fzt

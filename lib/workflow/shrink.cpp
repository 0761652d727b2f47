#include "fzt/workflow/shrink.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

namespace fzt {
namespace {

using namespace std::chrono_literals;

struct OutOfTime {};
struct ScreenMisled {};

/// The first candidate to hit another bug.
struct FirstHit {
  std::uint32_t tag;
  Values candidate;
};

/// Watches one search from between the reducer and the oracle.
class Shrinker : public Oracle {
 public:
  Shrinker(BugOracle& oracle, const Values& original, std::optional<Duration> max_time,
           const Monitor& monitor, const std::function<void(const Values&)>& save)
      : oracle_(oracle),
        original_(original),
        monitor_(monitor),
        save_(save),
        deadline_(max_time ? Clock::now() + *max_time : Clock::time_point::max()) {}

  Shrunk run() {
    try {
      try {
        search_until_verified();
      } catch (const OutOfTime&) {
        result_.end = ShrinkEnd::out_of_time;
        keep_best();
      }
      if (oracle_.bug() != nullptr) confirm_other_bugs();
    } catch (const Interrupted&) {
      result_.end = ShrinkEnd::interrupted;
      if (unsaved_ && oracle_.isolation() != Isolation::screen) keep(*unsaved_);
    }
    if (result_.values.empty()) result_.values = original_;
    return std::move(result_);
  }

  unsigned workers() const override { return oracle_.workers(); }

  Answer test(const Values& candidate, unsigned worker) override {
    if (Clock::now() >= deadline_) throw OutOfTime();
    return oracle_.test(candidate, worker);
  }

  void commit(const Values& candidate, Answer answer) override {
    if (answer.tag != 0 && std::ranges::count(first_hits_, answer.tag, &FirstHit::tag) == 0) {
      first_hits_.push_back({answer.tag, candidate});
    }
    if (answer.reproduces) {
      unsaved_ = candidate;
      best_size_ = payload_size(candidate);
    }
    const Clock::time_point now = Clock::now();
    if (now < next_look_) return;
    monitor_.progress(
        fmt::format("minimizing: {} after {}", counted(best_size_, "byte"), counted(oracle_.runs(), "run")),
        0, 0);
    if (!keep_best()) throw ScreenMisled();
    // Confirming and saving take at most a tenth of the time.
    next_look_ = Clock::now() + std::max<Clock::duration>(100ms, 10 * (Clock::now() - now));
  }

 private:
  void keep(const Values& values) {
    result_.values = values;
    if (save_) save_(values);
  }

  /// False if the best candidate does not show the bug from clean state.
  bool keep_best() {
    const std::optional<Values> best = std::exchange(unsaved_, std::nullopt);
    if (!best) return true;
    if (oracle_.isolation() == Isolation::screen && oracle_.confirm(*best, Isolation::clean) != true)
      return false;
    keep(*best);
    return true;
  }

  Values search(Values from, const ReduceOptions& options = {}) {
    best_size_ = payload_size(from);
    Reduction reduction = reduce(std::move(from), *this, options);
    for (const PassStats& pass : reduction.passes) {
      auto total = std::ranges::find(result_.passes, pass.name, &PassStats::name);
      if (total == result_.passes.end()) total = result_.passes.insert(total, {pass.name});
      total->runs += pass.runs;
      total->bytes_saved += pass.bytes_saved;
    }
    return std::move(reduction.values);
  }

  /// Tries each byte of a small result once more. One that can go now shows that answers vary.
  bool stays_minimal(const Values& best) {
    constexpr std::size_t largest_to_prove = 256;
    return payload_size(best) > largest_to_prove || search(best, {.deletions_only = true}) == best;
  }

  /// Empty if a reused process misleads. A target with state can also hide the bug there, so a small
  /// result's minimality is proved again from clean state, while a new process verifies it.
  std::optional<Values> search_by_screening() {
    oracle_.set_isolation(Isolation::screen);
    std::optional<Values> best;
    try {
      best = search(original_);
    } catch (const ScreenMisled&) {
      best.reset();
    }
    unsaved_.reset();
    oracle_.set_isolation(Isolation::clean);
    if (!best) return best;
    auto verified =
        std::async(std::launch::async, [&] { return oracle_.confirm(*best, Isolation::process); });
    const bool minimal = stays_minimal(*best);
    const std::optional<bool> shows = verified.get();
    return minimal && (shows ? *shows : oracle_.confirm(*best, Isolation::clean) == true) ? best
                                                                                          : std::nullopt;
  }

  /// A flaky bug may have been missed by chance, so its search is repeated until nothing changes.
  Values search_from_clean_state() {
    Values best = search(original_);
    for (Values before; oracle_.is_flaky() && before != best;) best = search(before = best);
    return best;
  }

  void search_until_verified() {
    if (oracle_.can_screen()) {
      if (const std::optional<Values> best = search_by_screening()) return keep(*best);
      monitor_.detail("a reused process misleads for this target, so each candidate starts from clean state");
      oracle_.start_over(Isolation::clean);
    }
    for (int attempt = 0; attempt < 4 && oracle_.bug() != nullptr; ++attempt) {
      if (oracle_.is_flaky()) {
        monitor_.note(fmt::format(
            "the failure is flaky: it showed in {} of {} runs, so candidates are tried several times",
            oracle_.measured_failures(), oracle_.measured_runs()));
      }
      const Values best = search_from_clean_state();
      const bool steady = attempt > 0 || oracle_.is_flaky() || stays_minimal(best);
      unsaved_.reset();
      if (!steady) {
        oracle_.start_over(oracle_.isolation());
        continue;
      }
      if (oracle_.confirm(best, Isolation::process) != false) return keep(best);
      // What was saved meanwhile is no better founded.
      keep(original_);
      if (oracle_.lengthen_time_limit()) continue;
      monitor_.detail("a new process does not confirm the result, so each candidate gets one");
      oracle_.start_over(Isolation::process);
    }
    if (oracle_.bug() != nullptr) throw Error("no smaller input shows the failure reliably in a new process");
  }

  void confirm_other_bugs() {
    for (const FirstHit& hit : first_hits_) {
      std::optional<Crash> crash = oracle_.crash_of(hit.candidate);
      const auto is_it = [&](const SideFinding& other) {
        return same_bug(other.crash.signature, crash->signature);
      };
      if (crash && crash->signature.id == oracle_.other_bug(hit.tag).id &&
          std::ranges::none_of(result_.other_bugs, is_it)) {
        result_.other_bugs.push_back({std::move(*crash), hit.candidate});
      }
    }
  }

  BugOracle& oracle_;
  const Values& original_;
  const Monitor& monitor_;
  const std::function<void(const Values&)>& save_;
  Clock::time_point deadline_;
  Clock::time_point next_look_ = Clock::now() + 100ms;

  Shrunk result_;
  std::optional<Values> unsaved_;
  std::size_t best_size_ = 0;
  /// In the order in which the other bugs were met.
  std::vector<FirstHit> first_hits_;
};

}  // namespace

Shrunk shrink(BugOracle& oracle, const Values& original, std::optional<Duration> max_time,
              const Monitor& monitor, const std::function<void(const Values&)>& save) {
  return Shrinker(oracle, original, max_time, monitor, save).run();
}

}  // namespace fzt

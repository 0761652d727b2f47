#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "fzt/reduce/oracle.h"

namespace fzt::reducer {

/// Puts numbered candidates to the oracle. Spare workers run ahead, but answers take effect in order, so a
/// caller sees just what one worker would have shown it. No candidate is committed twice.
class Engine {
 public:
  /// Builds a candidate, or nothing to skip that number. Calls never overlap, but come from any thread and
  /// run ahead of the answers, so they must have no effect that outlasts the batch.
  using Maker = std::function<std::optional<Values>(std::size_t index)>;

  /// Turns a candidate into what the oracle is shown, or nothing to skip it. It is called as a Maker is.
  using Lens = std::function<std::optional<Values>(const Values&)>;

  struct Found {
    std::size_t index;
    Values values;
  };

  explicit Engine(Oracle& oracle);
  ~Engine();

  /// The first of `count` candidates that reproduces and is new, so no search can go in circles.
  std::optional<Found> first(std::size_t count, const Maker& make);
  /// Whether each of `count` candidates reproduces; false for those skipped.
  std::vector<bool> each(std::size_t count, const Maker& make);

  /// For the batches that follow. The last is applied first.
  std::vector<Lens> lenses;

  /// Committed tests, and how many of them reproduced.
  std::size_t runs() const { return runs_; }
  std::size_t found() const { return found_; }

 private:
  struct Trial {
    std::size_t index;
    Values values;
    Fingerprint hash;
    bool answered = false;
    /// Under lenses, what `values` was made from.
    std::optional<Values> source;
    Answer answer;
    std::exception_ptr failure;
  };

  struct Batch {
    std::size_t count;
    const Maker& make;
    bool ends_at_first;
    std::size_t next = 0;
    /// Handed out and not yet committed. Shared, because a test in vain may outlive its batch.
    std::deque<std::shared_ptr<Trial>> pending;
    std::size_t pending_bytes = 0;
    bool over = false;
    std::vector<Found> found;
    std::exception_ptr failure;
  };

  std::vector<Found> run(Batch batch);
  void help(unsigned worker);
  bool work(std::unique_lock<std::mutex>& lock, unsigned worker);
  std::shared_ptr<Trial> next_to_test();
  void commit_answered();

  Oracle& oracle_;
  std::map<Fingerprint, bool> verdicts_;
  std::size_t runs_ = 0;
  std::size_t found_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  Batch* batch_ = nullptr;
  bool closing_ = false;
  std::vector<std::jthread> helpers_;
};

}  // namespace fzt::reducer

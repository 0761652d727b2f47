#include <algorithm>
#include <utility>

#include "fzt/reduce/engine_internal.h"

namespace fzt::reducer {
namespace {

/// How far workers may run ahead of the oldest unanswered candidate.
constexpr std::size_t kMostPending = 256;
constexpr std::size_t kMostPendingBytes = 16 << 20;

}  // namespace

Engine::Engine(Oracle& oracle) : oracle_(oracle) {
  for (unsigned worker = 1; worker < oracle.workers(); ++worker) {
    helpers_.emplace_back([this, worker] { help(worker); });
  }
}

Engine::~Engine() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

std::optional<Engine::Found> Engine::first(std::size_t count, const Maker& make) {
  std::vector<Found> found = run({count, make, true});
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::vector<bool> Engine::each(std::size_t count, const Maker& make) {
  std::vector<bool> reproduces(count);
  for (const Found& found : run({count, make, false})) reproduces[found.index] = true;
  return reproduces;
}

std::vector<Engine::Found> Engine::run(Batch batch) {
  std::unique_lock lock(mutex_);
  batch_ = &batch;
  if (batch.count > 1) changed_.notify_all();
  while (!batch.over) {
    if (!work(lock, 0) && !batch.over) changed_.wait(lock);
  }
  batch_ = nullptr;
  if (batch.failure) std::rethrow_exception(batch.failure);
  return std::move(batch.found);
}

void Engine::help(unsigned worker) {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    if (!work(lock, worker)) changed_.wait(lock);
  }
}

/// Runs one test, if there is one to run.
bool Engine::work(std::unique_lock<std::mutex>& lock, unsigned worker) {
  const std::shared_ptr<Trial> trial = next_to_test();
  if (!trial) return false;
  lock.unlock();
  try {
    trial->answer = oracle_.test(trial->values, worker);
  } catch (...) {
    trial->failure = std::current_exception();
  }
  lock.lock();
  trial->answered = true;
  if (batch_ != nullptr && !batch_->pending.empty() && batch_->pending.front() == trial) {
    commit_answered();
    changed_.notify_all();
  }
  return true;
}

std::shared_ptr<Engine::Trial> Engine::next_to_test() {
  if (batch_ == nullptr || batch_->over) return nullptr;
  Batch& batch = *batch_;
  const auto ends_batch = [&](const auto& trial) {
    return trial->answered && (trial->failure || (batch.ends_at_first && trial->answer.reproduces));
  };
  try {
    while (!batch.over && batch.next < batch.count && batch.pending.size() < kMostPending &&
           batch.pending_bytes < kMostPendingBytes && std::ranges::none_of(batch.pending, ends_batch)) {
      const std::size_t index = batch.next++;
      std::optional<Values> values = batch.make(index);
      std::optional<Values> source = lenses.empty() ? std::nullopt : values;
      for (auto lens = lenses.rbegin(); values && lens != lenses.rend(); ++lens) values = (*lens)(*values);
      if (!values) continue;
      const Fingerprint hash = fingerprint_of(*values);
      const bool repeat = verdicts_.contains(hash) || std::ranges::any_of(batch.pending, [&](auto& other) {
                            return other->hash == hash;
                          });
      batch.pending_bytes += payload_size(*values);
      batch.pending.push_back(
          std::make_shared<Trial>(Trial{index, std::move(*values), hash, repeat, std::move(source)}));
      if (!repeat) return batch.pending.back();
      commit_answered();
    }
    commit_answered();
  } catch (...) {
    batch.failure = std::current_exception();
    batch.over = true;
  }
  if (batch.over) changed_.notify_all();
  return nullptr;
}

void Engine::commit_answered() {
  Batch& batch = *batch_;
  try {
    while (!batch.over && !batch.pending.empty() && batch.pending.front()->answered) {
      const std::shared_ptr<Trial> trial = std::move(batch.pending.front());
      batch.pending.pop_front();
      batch.pending_bytes -= payload_size(trial->values);
      if (trial->failure) std::rethrow_exception(std::exchange(trial->failure, nullptr));
      const auto [verdict, fresh] = verdicts_.emplace(trial->hash, trial->answer.reproduces);
      if (fresh) {
        ++runs_;
        found_ += trial->answer.reproduces ? 1 : 0;
        oracle_.commit(trial->values, trial->answer);
      }
      if (!verdict->second || (batch.ends_at_first && !fresh)) continue;
      Values& made = trial->source ? *trial->source : trial->values;
      batch.found.push_back({trial->index, batch.ends_at_first ? std::move(made) : Values{}});
      batch.over = batch.ends_at_first;
    }
    if (batch.pending.empty() && batch.next == batch.count) batch.over = true;
  } catch (...) {
    batch.failure = std::current_exception();
    batch.over = true;
  }
}

}  // namespace fzt::reducer

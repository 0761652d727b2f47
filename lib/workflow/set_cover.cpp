#include "fzt/workflow/set_cover.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace fzt {
namespace {

/// Takes the set whose uncovered features weigh most, again and again.
std::vector<std::size_t> greedy_cover(const std::vector<CoverSet>& sets, std::vector<std::uint32_t> weights) {
  std::vector<std::size_t> picks;
  const auto pick = [&](std::size_t index) {
    picks.push_back(index);
    for (const std::uint32_t feature : sets[index].features) weights[feature] = 0;
  };
  // The largest is the best: most gain, then least cost, then lowest index.
  const auto rank = [&](std::size_t index) {
    std::uint64_t gain = 0;
    for (const std::uint32_t feature : sets[index].features) gain += weights[feature];
    return std::tuple(gain, ~sets[index].cost, ~index);
  };
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (sets[i].required) pick(i);
  }
  std::priority_queue<decltype(rank(0))> queue;
  for (std::size_t i = 0; i < sets.size(); ++i) queue.push(rank(i));
  // Gains only fall, so one that is still right when it reaches the top is the best.
  while (!queue.empty() && std::get<0>(queue.top()) > 0) {
    const auto stale = queue.top();
    queue.pop();
    const auto fresh = rank(~std::get<2>(stale));
    if (fresh == stale) {
      pick(~std::get<2>(fresh));
    } else {
      queue.push(fresh);
    }
  }
  return picks;
}

/// Later picks can make an earlier one needless. The costliest go first.
void drop_redundant(const std::vector<CoverSet>& sets, std::size_t bound, std::vector<std::size_t>& picks) {
  std::vector<std::uint32_t> holders(bound);
  for (const std::size_t index : picks) {
    for (const std::uint32_t feature : sets[index].features) ++holders[feature];
  }
  std::ranges::sort(picks, std::greater(),
                    [&](std::size_t index) { return std::pair(sets[index].cost, index); });
  std::vector<std::size_t> needed;
  for (const std::size_t index : picks) {
    const CoverSet& set = sets[index];
    if (set.required ||
        std::ranges::any_of(set.features, [&](std::uint32_t feature) { return holders[feature] == 1; })) {
      needed.push_back(index);
    } else {
      for (const std::uint32_t feature : set.features) --holders[feature];
    }
  }
  picks = std::move(needed);
}

}  // namespace

std::size_t feature_bound(const std::vector<CoverSet>& sets) {
  std::size_t bound = 0;
  for (const CoverSet& set : sets) {
    for (const std::uint32_t feature : set.features) bound = std::max<std::size_t>(bound, feature + 1);
  }
  return bound;
}

std::vector<std::size_t> small_cover(const std::vector<CoverSet>& sets) {
  const std::size_t bound = feature_bound(sets);
  std::vector<std::uint32_t> by_rarity(bound);
  for (const CoverSet& set : sets) {
    for (const std::uint32_t feature : set.features) ++by_rarity[feature];
  }
  for (std::uint32_t& weight : by_rarity) weight = weight == 0 ? 0 : 1 + (1U << 30) / weight;

  // Favouring rare features usually gives fewer sets than counting them all alike, but not always.
  std::vector<std::size_t> best = greedy_cover(sets, std::move(by_rarity));
  std::vector<std::size_t> plain = greedy_cover(sets, std::vector<std::uint32_t>(bound, 1));
  drop_redundant(sets, bound, best);
  drop_redundant(sets, bound, plain);
  if (plain.size() < best.size()) best = std::move(plain);
  std::ranges::sort(best);
  return best;
}

}  // namespace fzt

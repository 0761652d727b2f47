#include <algorithm>
#include <bit>
#include <numeric>

#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

/// Each round of a search for an edge splits what is in doubt into at most this many parts. Two would take
/// the fewest runs; this takes half as many again, and half the crashes.
constexpr std::uint64_t kFanOut = 14;

/// Descending amounts above `done`. Steps are powers of two, to suit data that is aligned.
std::vector<std::uint64_t> amounts_between(std::uint64_t done, std::uint64_t most, bool opening) {
  const std::uint64_t doubt = most - done;
  const std::uint64_t step = std::bit_ceil((doubt - 1) / kFanOut + 1);
  std::vector<std::uint64_t> amounts;
  const auto add = [&](std::uint64_t amount) {
    if (amounts.empty() || amount < amounts.back()) amounts.push_back(amount);
  };
  if (opening) {
    for (std::uint64_t left = 0; left < doubt && (left <= 4 || left < step);
         left = left < 4 ? left + 1 : left * (left < 16 ? 2 : 4)) {
      add(most - left);
      if (left >> 62 != 0) break;
    }
  }
  for (std::uint64_t steps = doubt / step; steps > 0; --steps) add(done + steps * step);
  // Where not even one can go, this ends the search early.
  if (opening) {
    for (const std::uint64_t little : {step / 4, step / 32}) add(done + std::max<std::uint64_t>(little, 1));
    add(done + 1);
  }
  return amounts;
}

class Thinner {
 public:
  Thinner(Draft& draft, std::size_t count, const Thinning& thinning)
      : draft_(draft), count_(count), thinning_(thinning) {}

  std::vector<Span> run() {
    Span rest{0, count_};
    if (thinning_.dense) {
      if (count_ == 0 || draft_.attempt(thinning_.drop(rest))) return {};
    } else {
      rest.end = grow_left({count_, count_}, count_).begin;
      if (rest.end == 0) return {};
      rest.begin = grow_right({0, 0}, rest.end - 1).end;
    }
    holes_ = {{0, rest.begin}, {rest.end, count_}};
    // The item beside a hole is known to be needed, so it is left out of the ranges still in doubt.
    std::vector<Span> doubts{thinning_.dense ? rest : Span{rest.begin + 1, rest.end - 1}};
    const std::size_t widest = std::bit_floor(rest.size());
    for (std::size_t block = widest / 2; block >= thinning_.finest;) {
      std::vector<Span> left;
      for (const Span doubt : doubts) scan(doubt, block, left);
      doubts = std::move(left);
      // Where coarse blocks found little, middling blocks rarely go.
      block /= block >= 4 * thinning_.finest && (thinning_.dense || block <= widest / 16) ? 4 : 2;
    }
    std::ranges::sort(holes_, {}, [](Span hole) { return std::pair(hole.begin, hole.end); });
    std::vector<Span> kept;
    for (std::size_t i = 1; i < holes_.size(); ++i) {
      if (holes_[i - 1].end < holes_[i].begin) kept.push_back({holes_[i - 1].end, holes_[i].begin});
    }
    return kept;
  }

 private:
  /// Tries each block of `doubt`, and adds what is still in doubt afterwards to `left`.
  void scan(Span doubt, std::size_t block, std::vector<Span>& left) {
    while (doubt.begin < doubt.end) {
      const std::size_t first = doubt.begin / block;
      const auto block_at = [&](std::size_t index) {
        return Span{std::max((first + index) * block, doubt.begin),
                    std::min((first + index + 1) * block, doubt.end)};
      };
      const auto found = draft_.first(
          (doubt.end - 1) / block - first + 1, [&](std::size_t index) -> std::optional<Proposal> {
            const Span items = block_at(index);
            if (items.size() * 2 < block || (index > 1 && thinning_.repeats && thinning_.repeats(items))) {
              return std::nullopt;
            }
            return thinning_.drop(items);
          });
      if (!found) return left.push_back(doubt);
      const Span hole = grow(block_at(*found), doubt, 4 * block);
      holes_.push_back(hole);
      if (doubt.begin + 1 < hole.begin) left.push_back({doubt.begin, hole.begin - 1});
      doubt.begin = hole.end + 1;
    }
  }

  /// Larger blocks could not go, so the edges are probably within `reach`.
  Span grow(Span hole, Span doubt, std::size_t reach) {
    for (std::size_t room = reach; hole.end < doubt.end; room *= 4) {
      const std::size_t limit = std::min(hole.end + room, doubt.end);
      hole = grow_right(hole, limit - hole.end);
      if (hole.end < limit) break;
    }
    return grow_left(hole, std::min(reach, hole.begin - doubt.begin));
  }

  template <class Widen>
  Span grow_by(std::size_t room, const Widen& widened) {
    return widened(furthest(room, [&](const std::vector<std::uint64_t>& amounts) {
      return draft_.first(amounts.size(),
                          [&](std::size_t index) { return thinning_.drop(widened(amounts[index])); });
    }));
  }
  Span grow_left(Span hole, std::size_t room) {
    return grow_by(room, [&](std::size_t by) { return Span{hole.begin - by, hole.end}; });
  }
  Span grow_right(Span hole, std::size_t room) {
    return grow_by(room, [&](std::size_t by) { return Span{hole.begin, hole.end + by}; });
  }

  Draft& draft_;
  std::size_t count_;
  const Thinning& thinning_;
  std::vector<Span> holes_;
};

Thinning cuts_of_bytes(Draft& draft, Span span, std::size_t unit) {
  const auto bytes_of = [=](Span items) {
    return Span{span.begin + items.begin * unit, span.begin + items.end * unit};
  };
  const auto repeats = [&draft, bytes_of](Span items) {
    const Span block = bytes_of(items);
    const Span both{block.begin - block.size(), block.end};
    const auto has_edge_within = [&](const Field& field) {
      return field.number.at.overlaps(both) || (field.covers.overlaps(both) && !field.covers.contains(both));
    };
    return draft.bytes().substr(both.begin, block.size()) == block.of(draft.bytes()) &&
           std::ranges::none_of(draft.knowledge().fields, has_edge_within);
  };
  return {.drop = [=](Span items) { return cut(bytes_of(items)); }, .repeats = repeats};
}

}  // namespace

std::uint64_t furthest(std::uint64_t limit, const FirstAmount& first_of) {
  std::uint64_t done = 0;
  for (bool opening = true; done < limit; opening = false) {
    const std::vector<std::uint64_t> amounts = amounts_between(done, limit, opening);
    const std::size_t failures = first_of(amounts).value_or(amounts.size());
    if (failures > 0) limit = amounts[failures - 1] - 1;
    if (failures < amounts.size()) done = amounts[failures];
  }
  return done;
}

std::vector<Span> thin(Draft& draft, std::size_t count, const Thinning& thinning) {
  return Thinner(draft, count, thinning).run();
}

void accept_most(Draft& draft, const std::vector<Edit>& edits) {
  thin(draft, edits.size(), {[&](Span range) {
         Edit all;
         for (std::size_t i = range.begin; i < range.end; ++i) {
           all.insert(all.end(), edits[i].begin(), edits[i].end());
         }
         return all;
       }});
}

void thin_bytes(Draft& draft, Span span, std::size_t pieces, std::size_t unit) {
  Thinning thinning = cuts_of_bytes(draft, span, unit);
  thinning.finest = std::max<std::size_t>(span.size() / unit / pieces, 1);
  thin(draft, span.size() / unit, thinning);
}

void sweep_bytes(Draft& draft, Span span) {
  Thinning thinning = cuts_of_bytes(draft, span, 1);
  thinning.dense = true;
  thin(draft, span.size(), thinning);
}

std::optional<std::size_t> hoist(Draft& draft, Span whole, const std::vector<Span>& parts) {
  constexpr std::size_t unsampled = 24;
  std::vector<std::size_t> by_size(parts.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, std::greater{}, [&](std::size_t part) { return parts[part].size(); });
  std::vector<std::size_t> chosen;
  for (std::size_t rank = 0; rank < parts.size(); rank += rank < unsampled ? 1 : rank) {
    chosen.push_back(by_size[rank]);
  }
  std::ranges::reverse(chosen);
  const auto found =
      draft.first(chosen.size(), [&](std::size_t index) { return keep_only(whole, parts[chosen[index]]); });
  return found ? std::optional(chosen[*found]) : std::nullopt;
}

}  // namespace fzt::reducer

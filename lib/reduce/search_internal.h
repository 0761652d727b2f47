#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "fzt/reduce/draft_internal.h"

/// The searches that passes share. A candidate that reproduces costs a crash, and often a new process, while
/// one that does not is cheap and can be tested ahead. So all of them try bold steps first.
namespace fzt::reducer {

/// Tests amounts in order, and returns the index of the first that works.
using FirstAmount = std::function<std::optional<std::size_t>(const std::vector<std::uint64_t>& amounts)>;

/// The largest amount up to `limit` that works, supposing that all smaller ones do; 0 if none does.
/// Amounts close to the limit are thought the likeliest.
std::uint64_t furthest(std::uint64_t limit, const FirstAmount& first_of);

struct Thinning {
  /// The edit that takes out a range of items. A range that grows an accepted one includes it.
  std::function<Edit(Span items)> drop;
  /// The smallest range worth a test of its own. Its edges are still found exactly.
  std::size_t finest = 1;
  /// Whether dropping this range gives just what dropping the equal range before it did.
  std::function<bool(Span items)> repeats;
  /// Most items are expected to stay, so it is not worth trimming, or trying every size of block.
  bool dense = false;
};

/// Takes out as many of `count` items as it can, and returns the ranges that stay. It trims the tail and the
/// head, then looks for holes from large to small, and grows each to its edges.
std::vector<Span> thin(Draft& draft, std::size_t count, const Thinning& thinning);

/// Accepts as many of these independent edits as it can.
void accept_most(Draft& draft, const std::vector<Edit>& edits);

/// Cuts as many runs of `unit` bytes from `span` as it can, trying at most about `pieces` places.
void thin_bytes(Draft& draft, Span span, std::size_t pieces, std::size_t unit = 1);
/// Tries every byte of `span`, expecting most to stay.
void sweep_bytes(Draft& draft, Span span);

/// Replaces `whole` by one of `parts`, and returns its index. Of many, it tries the largest and a sample of
/// the rest.
std::optional<std::size_t> hoist(Draft& draft, Span whole, const std::vector<Span>& parts);

}  // namespace fzt::reducer

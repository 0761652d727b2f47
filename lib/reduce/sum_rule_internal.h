#pragma once

#include <optional>
#include <vector>

#include "fzt/reduce/field_internal.h"

namespace fzt::reducer {

/// Where a region keeps one of the lesser sums, and of what. A rule that fits may do so by chance.
struct SumRule {
  const Sum* sum;
  Notation notation;
  /// How many bytes of the region come before and after those that are summed.
  std::size_t head;
  std::size_t tail;
  /// From the region's start. If not given, the sum directly follows its bytes.
  std::optional<std::size_t> offset;

  /// The checksum of `region`, if it holds the right value.
  std::optional<Field> field_in(ByteView bytes, Span region) const;
};

/// The rules that fit `region`, the widest sums first. None are tried on over 1 MiB.
std::vector<SumRule> fitting_sum_rules(ByteView bytes, Span region);

/// A rule that fits too many of these regions for that to be chance.
std::optional<SumRule> common_sum_rule(ByteView bytes, const std::vector<Span>& regions);

}  // namespace fzt::reducer

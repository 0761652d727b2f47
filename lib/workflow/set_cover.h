#pragma once

#include <cstdint>
#include <vector>

namespace fzt {

struct CoverSet {
  /// Each once.
  std::vector<std::uint32_t> features;
  /// Of equally useful sets, the cheaper is taken, and then the earlier.
  std::uint64_t cost = 0;
  /// It is in the result whether it adds anything or not.
  bool required = false;
};

/// The sorted indexes of few sets that together hold every feature. No set that is not required can be left
/// out.
std::vector<std::size_t> small_cover(const std::vector<CoverSet>& sets);

/// One more than the largest feature.
std::size_t feature_bound(const std::vector<CoverSet>& sets);

}  // namespace fzt

#pragma once

#include <cstddef>

#include "fzt/base/bytes.h"

namespace fzt {

/// The positions from `begin` up to, but not including, `end`.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  ByteView of(ByteView bytes) const { return bytes.substr(begin, size()); }

  bool operator==(const Span&) const = default;
};

}  // namespace fzt

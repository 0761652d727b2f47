#pragma once

#include <optional>

#include "fzt/base/bytes.h"

namespace fzt::reducer {

struct Inflated {
  Bytes contents;
  /// How many bytes the stream took.
  std::size_t size = 0;
};

/// Reads the bare DEFLATE stream at the start of `bytes`, which may be cut short. Nothing if it is damaged,
/// or holds more than is worth reducing.
std::optional<Inflated> inflated(ByteView bytes);
Bytes deflated(ByteView contents);

}  // namespace fzt::reducer

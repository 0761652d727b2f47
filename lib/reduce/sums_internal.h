#pragma once

#include <cstdint>
#include <span>

#include "fzt/base/bytes.h"

namespace fzt::reducer {

/// A way to sum bytes.
struct Sum {
  std::string_view name;
  /// In bytes.
  std::uint8_t width;
  std::uint32_t (*of)(ByteView bytes);
};

extern const Sum kCrc32;
extern const Sum kAdler32;
/// Those that are rarer, or so short that one match may be chance. The widest come first.
std::span<const Sum> lesser_sums();

}  // namespace fzt::reducer

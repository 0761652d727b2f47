#pragma once

#include <cstdint>
#include <utility>

#include "fzt/base/hash.h"
#include "fzt/corpus/value.h"

namespace fzt {

/// 128 bits that stand for contents when looking for duplicates.
using Fingerprint = std::pair<std::uint64_t, std::uint64_t>;

inline Fingerprint fingerprint_of(ByteView bytes, Fingerprint seed = {0, 1}) {
  return {hash64(bytes, seed.first), hash64(bytes, seed.second)};
}

inline Fingerprint fingerprint_of(const Values& values) {
  Fingerprint print = {0, 1};
  for (const Value& value : values) {
    print =
        fingerprint_of(static_cast<char>(value.type) + store_uint(value.bits, 8, ByteOrder::little), print);
    print = fingerprint_of(value.data, print);
  }
  return print;
}

}  // namespace fzt

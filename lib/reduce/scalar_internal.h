#pragma once

#include <cstdint>

#include "fzt/corpus/value.h"

namespace fzt::reducer {

inline std::uint64_t magnitude(const Value& integer) {
  return integer.is_negative() ? -static_cast<std::uint64_t>(integer.as_signed()) : integer.bits;
}

/// `values` with one argument replaced.
inline Values with_argument(Values values, std::size_t argument, Value value) {
  values[argument] = std::move(value);
  return values;
}

}  // namespace fzt::reducer

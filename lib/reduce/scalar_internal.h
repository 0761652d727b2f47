#pragma once

#include <cstdint>

#include "fzt/corpus/value.h"

namespace fzt::reducer {

inline bool is_integer(Type type) { return is_signed(type) || is_unsigned(type); }
inline bool is_negative(const Value& integer) { return is_signed(integer.type) && integer.as_signed() < 0; }

inline std::uint64_t magnitude(const Value& integer) {
  return is_negative(integer) ? -static_cast<std::uint64_t>(integer.as_signed()) : integer.bits;
}

/// `values` with one argument replaced.
inline Values with_argument(Values values, std::size_t argument, Value value) {
  values[argument] = std::move(value);
  return values;
}

}  // namespace fzt::reducer

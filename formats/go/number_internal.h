#pragma once

#include <string_view>

#include "fzt/corpus/value.h"

namespace fzt {

/// The NaN that Go writes as the word NaN. For float64 it is not C's.
inline Value go_nan(Type type) {
  return Value::of_bits(type, type == Type::float32 ? 0x7fc00000 : 0x7ff8000000000001);
}

/// Removes a Go number literal from the front of `text`, and gives it as an integer or float `type`,
/// negated if `negative`. Throws GoSyntaxError.
Value take_go_number(std::string_view& text, Type type, bool negative);

}  // namespace fzt

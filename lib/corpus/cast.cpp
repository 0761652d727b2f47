#include "fzt/corpus/cast.h"

#include <cmath>

namespace fzt {
namespace {

/// Rounds or wraps. Nothing if a float is beyond every integer.
std::optional<Value> cast_number(const Value& value, Type type) {
  if (!is_float(value.type)) {
    if (!is_float(type)) return Value::of_bits(type, is_signed(value.type) ? value.as_signed() : value.bits);
    return Value::of_float(type, is_signed(value.type) ? static_cast<double>(value.as_signed())
                                                       : static_cast<double>(value.bits));
  }
  const double number = value.as_float();
  if (is_float(type)) return Value::of_float(type, number);
  if (std::isnan(number) || number < -0x1p63 || number >= 0x1p64) return std::nullopt;
  return Value::of_bits(type,
                        number < 0 ? static_cast<std::int64_t>(number) : static_cast<std::uint64_t>(number));
}

}  // namespace

std::optional<Value> cast_exactly(Value value, Type type) {
  if (value.type == type || (is_sequence(value.type) && is_sequence(type))) {
    value.type = type;
    return value;
  }
  if (is_sequence(value.type) || is_sequence(type)) return std::nullopt;
  std::optional<Value> cast = cast_number(value, type);
  // Wrapping between signed and unsigned also survives the way back, so the sign is compared too.
  if (!cast || cast->is_negative() != value.is_negative() || cast_number(*cast, value.type) != value)
    return std::nullopt;
  return cast;
}

}  // namespace fzt

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fzt/base/bytes.h"
#include "fzt/base/hash.h"

namespace fzt {

/// The argument types of a Go fuzz target. `byte` is uint8 and `rune` is int32; int and uint are 64 bits.
enum class Type : std::uint8_t {
  bytes,
  string,
  boolean,
  int_,
  int8,
  int16,
  int32,
  int64,
  uint,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64
};
using Types = std::vector<Type>;

/// A string or []byte.
constexpr bool is_sequence(Type type) { return type == Type::bytes || type == Type::string; }
constexpr bool is_signed(Type type) { return type >= Type::int_ && type <= Type::int64; }
constexpr bool is_unsigned(Type type) { return type >= Type::uint && type <= Type::uint64; }
constexpr bool is_integer(Type type) { return is_signed(type) || is_unsigned(type); }
constexpr bool is_float(Type type) { return type >= Type::float32; }
inline bool is_one_sequence(const Types& types) { return types.size() == 1 && is_sequence(types.front()); }
/// In bytes; 0 for a sequence.
std::size_t width_of(Type type);

/// Go's spelling.
std::string_view type_name(Type type);
std::optional<Type> find_type(std::string_view name);
/// Parses a list such as "[]byte,int64,string". Throws Error.
Types parse_types(std::string_view list);
/// The inverse of parse_types.
std::string format_types(const Types& types);

struct Value {
  Type type = Type::bytes;
  /// A scalar's bit pattern in the low width_of(type) bytes; the rest are zero.
  std::uint64_t bits = 0;
  /// A sequence's contents.
  Bytes data;

  static Value of_bytes(Bytes data) { return {Type::bytes, 0, std::move(data)}; }
  static Value of_string(Bytes data) { return {Type::string, 0, std::move(data)}; }
  /// Keeps the bits that fit the type.
  static Value of_bits(Type type, std::uint64_t bits);
  /// Rounds to the float type.
  static Value of_float(Type type, double number);

  /// Sign-extended.
  std::int64_t as_signed() const;
  double as_float() const;
  bool is_negative() const { return is_float(type) ? as_float() < 0 : is_signed(type) && as_signed() < 0; }
  /// A number or a bool in the fewest characters that identify it: "-5", "0.1", "true".
  std::string scalar_text() const;

  bool operator==(const Value&) const = default;
};

/// One input's arguments. A raw input is a single []byte.
using Values = std::vector<Value>;

Types types_of(const Values& values);
/// The zero value of each argument.
Values zero_values(const Values& like);
/// The bytes in strings and slices, and the widths of the other values.
std::size_t payload_size(const Values& values);
Fingerprint fingerprint_of(const Values& values);

}  // namespace fzt

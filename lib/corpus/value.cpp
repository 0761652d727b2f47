#include "fzt/corpus/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "fzt/base/error.h"
#include "fzt/base/text.h"

namespace fzt {
namespace {

struct TypeFacts {
  std::string_view name;
  Type type;
  std::size_t width;
};

/// In the order of Type, then the other spellings.
constexpr TypeFacts kTypes[] = {
    {"[]byte", Type::bytes, 0},  {"string", Type::string, 0},   {"bool", Type::boolean, 1},
    {"int", Type::int_, 8},      {"int8", Type::int8, 1},       {"int16", Type::int16, 2},
    {"int32", Type::int32, 4},   {"int64", Type::int64, 8},     {"uint", Type::uint, 8},
    {"byte", Type::uint8, 1},    {"uint16", Type::uint16, 2},   {"uint32", Type::uint32, 4},
    {"uint64", Type::uint64, 8}, {"float32", Type::float32, 4}, {"float64", Type::float64, 8},
    {"[]uint8", Type::bytes, 0}, {"uint8", Type::uint8, 1},     {"rune", Type::int32, 4}};

}  // namespace

std::size_t width_of(Type type) { return kTypes[static_cast<int>(type)].width; }

std::string_view type_name(Type type) { return kTypes[static_cast<int>(type)].name; }

std::optional<Type> find_type(std::string_view name) {
  const auto* found = std::ranges::find(kTypes, name, &TypeFacts::name);
  return found == std::end(kTypes) ? std::nullopt : std::optional(found->type);
}

Types parse_types(std::string_view list) {
  Types types;
  for (const std::string_view name : split(list, ',')) {
    const std::optional<Type> type = find_type(trim(name));
    if (!type) {
      throw Error(
          fmt::format("'{}' is not a type that Go can fuzz: use []byte, string, bool, byte, rune, "
                      "int, int8 to int64, uint, uint8 to uint64, float32 or float64",
                      trim(name)));
    }
    types.push_back(*type);
  }
  return types;
}

std::string format_types(const Types& types) {
  std::string list;
  for (const Type type : types) list.append(list.empty() ? "" : ",").append(type_name(type));
  return list;
}

Value Value::of_bits(Type type, std::uint64_t bits) {
  const std::size_t width = type == Type::boolean ? 1 : 8 * width_of(type);
  return {type, width == 64 ? bits : bits & ((std::uint64_t{1} << width) - 1), {}};
}

Value Value::of_float(Type type, double number) {
  return of_bits(type, type == Type::float32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                                             : std::bit_cast<std::uint64_t>(number));
}

std::int64_t Value::as_signed() const {
  const std::size_t unused = 64 - 8 * width_of(type);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

double Value::as_float() const {
  return type == Type::float32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                               : std::bit_cast<double>(bits);
}

Types types_of(const Values& values) {
  Types types(values.size());
  std::ranges::transform(values, types.begin(), &Value::type);
  return types;
}

std::string Value::scalar_text() const {
  if (type == Type::boolean) return bits != 0 ? "true" : "false";
  if (type == Type::float32) return fmt::format("{}", static_cast<float>(as_float()));
  if (type == Type::float64) return fmt::format("{}", as_float());
  return is_signed(type) ? std::to_string(as_signed()) : std::to_string(bits);
}

Values zero_values(const Values& like) {
  Values zeros;
  for (const Value& value : like) zeros.push_back({value.type});
  return zeros;
}

std::size_t payload_size(const Values& values) {
  std::size_t size = 0;
  for (const Value& value : values) size += value.data.size() + width_of(value.type);
  return size;
}

Fingerprint fingerprint_of(const Values& values) {
  Bytes parts;
  for (const Value& value : values) {
    const auto [high, low] =
        is_sequence(value.type) ? fingerprint_of(value.data) : Fingerprint(0, value.bits);
    parts += static_cast<char>(value.type) + store_uint(high, 8, ByteOrder::little) +
             store_uint(low, 8, ByteOrder::little);
  }
  return fingerprint_of(parts);
}

}  // namespace fzt

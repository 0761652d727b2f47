#pragma once

#include <fmt/core.h>

#include <random>

#include "fzt/base/hash.h"
#include "fzt/corpus/value.h"

namespace fzt::test {

/// Seeded values that favour the awkward ones.
class RandomValues {
 public:
  std::uint64_t below(std::uint64_t limit) { return engine_() % limit; }

  Bytes bytes(std::size_t most) {
    constexpr std::string_view pieces[] = {"\\", "\"",     "'",      "\n",     "\\x",        "a",
                                           "é",  "\u00ad", "\ufeff", "\ufffd", "\U0001f600", "\xed\xa0\x80"};
    Bytes bytes;
    for (const std::size_t size = below(4) == 0 ? 0 : below(most); bytes.size() < size;) {
      bytes +=
          below(2) == 0 ? Bytes(pieces[below(std::size(pieces))]) : Bytes(1, static_cast<char>(below(256)));
    }
    return bytes;
  }

  Value value(Type type, std::size_t most_bytes = 40) {
    if (is_sequence(type)) return {type, 0, bytes(most_bytes)};
    const std::uint64_t sign = std::uint64_t{1} << (8 * width_of(type) - 1);
    const std::uint64_t infinity = type == Type::float32 ? 0x7f800000 : 0x7ff0000000000000;
    const std::uint64_t edges[] = {0,
                                   1,
                                   sign,
                                   sign - 1,
                                   ~std::uint64_t{0},
                                   infinity,
                                   infinity | sign,
                                   infinity + 1,
                                   0x7fc00000,
                                   0x7ff8000000000001};
    if (below(3) == 0) return Value::of_bits(type, edges[below(std::size(edges))]);
    if (is_float(type) && below(2) == 0)
      return Value::of_float(type,
                             static_cast<double>(below(20'000'000) >> below(24)) / (below(2) == 0 ? 1 : 1e5));
    return Value::of_bits(type, engine_() >> (below(2) == 0 ? 0 : below(64)));
  }

  Values values(const Types& types, std::size_t most_bytes = 40) {
    Values values;
    for (const Type type : types) values.push_back(value(type, most_bytes));
    return values;
  }

  Types types() {
    Types types(1 + below(6));
    for (Type& type : types)
      type = static_cast<Type>(below(below(2) == 0 ? 2 : static_cast<int>(Type::float64) + 1));
    return types;
  }

 private:
  std::mt19937_64 engine_{1};
};

/// Types and hex, as the test programs in other languages print them.
inline std::string describe_values(const Values& values) {
  std::string text;
  for (const Value& value : values) {
    text += fmt::format("{}={};", type_name(value.type),
                        is_sequence(value.type) ? to_hex(value.data) : fmt::format("{:x}", value.bits));
  }
  return text;
}

}  // namespace fzt::test

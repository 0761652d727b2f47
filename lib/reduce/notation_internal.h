#pragma once

#include <cstdint>
#include <optional>

#include "fzt/reduce/span.h"

namespace fzt::reducer {

/// How a number is written in an input.
struct Notation {
  enum Coding : std::uint8_t {
    little,
    big,
    varint,    ///< seven bits a byte, lowest first
    prefixed,  ///< one byte below 128, or 128 plus the number of big-endian bytes that follow
    low4,      ///< the low bits of a byte, whose other bits are a tag
    low5,
    cbor,  ///< the head of an item, which also gives its kind; see packed_internal.h
    message_pack,
    decimal,
    hex,
  };
  Coding coding = little;
  /// In bytes; 0 where it depends on the number.
  std::uint8_t width = 0;

  bool is_text() const { return coding >= decimal; }
  /// Most bytes can start such a number, so finding one says little.
  bool is_narrow() const { return width <= 1 && !is_text(); }

  bool operator==(const Notation&) const = default;
};

inline constexpr Notation kNotations[] = {{Notation::little, 1}, {Notation::varint},    {Notation::prefixed},
                                          {Notation::little, 2}, {Notation::big, 2},    {Notation::little, 4},
                                          {Notation::big, 4},    {Notation::little, 8}, {Notation::big, 8},
                                          {Notation::big, 3},    {Notation::little, 3}, {Notation::decimal},
                                          {Notation::hex}};

struct Number {
  Notation notation;
  Span at;
  std::uint64_t value = 0;

  /// The position of the least significant byte. Readings that share it change alike for small cuts.
  std::size_t low_byte() const {
    return notation.coding == Notation::little || notation.coding == Notation::varint ? at.begin : at.end - 1;
  }
};

/// The number that starts at `within.begin`, if one fits there.
std::optional<Number> read_number(ByteView bytes, Span within, Notation notation);

/// `value` written to take the place of `old`, in as few bytes as its notation allows; nothing if too large.
std::optional<Bytes> rewrite_number(ByteView bytes, const Number& old, std::uint64_t value);

}  // namespace fzt::reducer

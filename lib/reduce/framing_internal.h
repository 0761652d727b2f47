#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

#include "fzt/reduce/field_internal.h"

namespace fzt::reducer {

/// What follows a tag, where tags differ in that.
enum class Shape : std::uint8_t { unknown, sized, varint, nothing, fixed1, fixed2, fixed4, fixed8 };

/// A guess at how records are laid out: `lead` bytes, a length, then that many bytes and `extra` more.
struct Framing {
  Notation notation;
  std::uint8_t lead = 0;
  /// Positive for a tag or trailer that the length leaves out; negative if it counts the header.
  std::int8_t extra = 0;
  /// Each record, or else just what its length counts, is padded to a multiple of `align`.
  std::uint8_t align = 1;
  bool aligns_record = false;
  /// If not 0, only some records have a length: these bits of the tag index `shapes`.
  std::uint8_t shape_bits = 0;
  std::array<Shape, 256> shapes{};
  /// The tag bytes met so far.
  std::bitset<256> tags;

  bool same_layout(const Framing& other) const {
    return notation == other.notation && lead == other.lead && extra == other.extra && align == other.align &&
           aligns_record == other.aligns_record && shape_bits == other.shape_bits;
  }
};

struct Record {
  Span whole;
  /// Its `at` is empty in a record that has no length.
  Number length;
  /// What follows the length, without the padding.
  Span body;

  bool is_sized() const { return !length.at.empty(); }
};

/// The record that starts at `within.begin`, if one fits there.
std::optional<Record> read_record(ByteView bytes, Span within, const Framing& framing);

/// The length of a sized record, as a field.
Field length_field(const Record& record, const Framing& framing);

}  // namespace fzt::reducer

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "fzt/reduce/notation_internal.h"
#include "fzt/reduce/packed_internal.h"

namespace fzt::reducer {
namespace {

constexpr std::size_t kLongestVarint = 10;
constexpr std::size_t kMostDigits = 10;

unsigned mask_of(Notation notation) { return notation.coding == Notation::low4 ? 0x0f : 0x1f; }

ByteOrder order_of(Notation notation) {
  return notation.coding == Notation::little ? ByteOrder::little : ByteOrder::big;
}

}  // namespace

std::optional<Number> read_number(ByteView bytes, Span within, Notation notation) {
  if (within.begin >= within.end) return std::nullopt;
  const ByteView rest(bytes.data() + within.begin, within.size());
  const auto number = [&](std::size_t width, std::uint64_t value) {
    return Number{notation, {within.begin, within.begin + width}, value};
  };
  std::uint64_t value = 0;
  switch (notation.coding) {
    case Notation::little:
    case Notation::big:
      if (rest.size() < notation.width) break;
      return number(notation.width, load_uint({rest.data(), notation.width}, order_of(notation)));
    case Notation::varint:
      for (std::size_t i = 0; i < std::min(rest.size(), kLongestVarint); ++i) {
        value |= static_cast<std::uint64_t>(rest[i] & 0x7f) << (7 * i);
        if ((rest[i] & 0x80) == 0) return number(i + 1, value);
      }
      break;
    case Notation::prefixed: {
      const std::size_t low = rest[0] & 0x7f;
      if ((rest[0] & 0x80) == 0) return number(1, low);
      if (low == 0 || low > 4 || low >= rest.size()) break;
      return number(1 + low, load_uint(rest.substr(1, low), ByteOrder::big));
    }
    case Notation::low4:
    case Notation::low5:
      return number(1, rest[0] & mask_of(notation));
    case Notation::cbor:
    case Notation::message_pack:
      if (const std::optional<Head> head = read_head(bytes, within, notation)) return head->number;
      break;
    case Notation::decimal:
    case Notation::hex: {
      const char* const limit = rest.data() + std::min(rest.size(), kMostDigits + 1);
      const int base = notation.coding == Notation::hex ? 16 : 10;
      const std::size_t digits = std::from_chars(rest.data(), limit, value, base).ptr - rest.data();
      if (digits > 0 && digits <= kMostDigits) return number(digits, value);
    }
  }
  return std::nullopt;
}

std::optional<Bytes> rewrite_number(ByteView bytes, const Number& old, std::uint64_t value) {
  const std::size_t needed = (std::bit_width(value) + 7) / 8;
  // Leading zeros mark digits of a fixed width.
  const std::size_t digits = bytes[old.at.begin] == '0' ? old.at.size() : 1;
  switch (old.notation.coding) {
    case Notation::little:
    case Notation::big:
      if (needed > old.notation.width) break;
      return store_uint(value, old.notation.width, order_of(old.notation));
    case Notation::varint: {
      Bytes written;
      for (; value >= 0x80; value >>= 7) written += static_cast<char>(value | 0x80);
      return written + static_cast<char>(value);
    }
    case Notation::prefixed:
      if (value < 0x80) return Bytes(1, static_cast<char>(value));
      return static_cast<char>(0x80 | needed) + store_uint(value, needed, ByteOrder::big);
    case Notation::low4:
    case Notation::low5:
      if (value > mask_of(old.notation)) break;
      return Bytes(1, static_cast<char>(bytes[old.at.begin] - old.value + value));
    case Notation::cbor:
    case Notation::message_pack:
      return rewrite_head(bytes[old.at.begin], old.notation, value);
    case Notation::decimal:
      return fmt::format("{:0{}}", value, digits);
    case Notation::hex:
      return fmt::format("{:0{}x}", value, digits);
  }
  return std::nullopt;
}

}  // namespace fzt::reducer

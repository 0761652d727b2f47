#pragma once

#include <algorithm>
#include <cstring>

#include "fzt/formats/go/escapes_internal.h"

namespace fzt {

/// Sixteen bytes that the compiler treats with vector instructions. A comparison gives all ones or zero.
using Lanes = std::uint8_t __attribute__((vector_size(16)));

inline Lanes lanes_at(const char* bytes) {
  Lanes lanes;
  std::memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

inline Lanes within(Lanes bytes, std::uint8_t low, std::uint8_t high) {
  return Lanes(bytes - low <= static_cast<std::uint8_t>(high - low));
}
inline Lanes equal_to(Lanes bytes, char c) { return Lanes(bytes == octet(c)); }
inline Lanes is_plain(Lanes bytes) {
  return within(bytes, ' ', '~') & ~equal_to(bytes, '\\') & ~equal_to(bytes, '"');
}
inline Lanes is_hex_digit(Lanes bytes) { return within(bytes, '0', '9') | within(bytes | 0x20, 'a', 'f'); }
inline Lanes hex_digit_value(Lanes bytes) { return (bytes & 15) + (within(bytes, 'A', 'f') & 9); }

/// Decodes the common items of a literal. Binary data mixes plain bytes and escapes at random, which defeats
/// branch prediction, so it first works out what an item starting at each position would be, and then hops.
class CommonItems {
 public:
  explicit CommonItems(std::string_view text) : block_(text.data()) {}

  /// Stops at a rare item, near the end of `text`, or at `out_end`, which it may pass by four bytes.
  char* take(std::string_view& text, char* out, const char* out_end) {
    std::size_t at = text.data() - block_;
    if (at >= size_) {
      scan_block(text);
      at = 0;
    }
    const char* const block = block_;
    for (const std::size_t size = size_; at < size && consumed_[at] != 0 && out < out_end;) {
      const std::size_t item = at;
      at += consumed_[item];
      std::memcpy(out, block + item, kLongestItem);
      *out = static_cast<char>(first_byte_[item]);
      out += produced_[item];
    }
    text.remove_prefix(block + at - text.data());
    return out;
  }

 private:
  static constexpr std::size_t kBlockSize = 1024;
  static constexpr std::size_t kLongestItem = 4;

  void scan_block(std::string_view text) {
    block_ = text.data();
    size_ = std::min(kBlockSize,
                     (std::max(text.size(), kLongestItem) - kLongestItem) / sizeof(Lanes) * sizeof(Lanes));
    for (std::size_t at = 0; at < size_; at += sizeof(Lanes)) scan_lanes(text.data() + at, at);
  }

  void scan_lanes(const char* in, std::size_t at) {
    const Lanes first = lanes_at(in), second = lanes_at(in + 1), third = lanes_at(in + 2),
                fourth = lanes_at(in + 3);
    const Lanes backslash = equal_to(first, '\\');
    // Up to four plain bytes make one item.
    const Lanes plain = is_plain(first);
    const Lanes run =
        plain & (1 + (is_plain(second) & (1 + (is_plain(third) & (1 + (is_plain(fourth) & 1))))));
    const Lanes hex = backslash & equal_to(second, 'x') & is_hex_digit(third) & is_hex_digit(fourth);
    Lanes named = equal_to(second, '"') & '"';
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kEscapeLetters.size(); ++i)
      named |= equal_to(second, kEscapeLetters[i]) & octet(kEscapedControls[i]);
    const Lanes is_named = backslash & ~equal_to(named, '\0');
    // These lead bytes are valid with any continuation, and cannot start a byte order mark.
    const Lanes continued = within(second, 0x80, 0xbf);
    const Lanes two = within(first, 0xc2, 0xdf) & continued;
    const Lanes three = within(first, 0xe1, 0xec) & continued & within(third, 0x80, 0xbf);

    const Lanes copied = run | (two & 2) | (three & 3);
    const Lanes consumed = copied | (is_named & 2) | (hex & 4);
    const Lanes produced = copied | (backslash & 1);
    const Lanes first_byte = (first & ~backslash) | (named & backslash) |
                             (hex & (hex_digit_value(third) << 4 | hex_digit_value(fourth)));
    std::memcpy(consumed_ + at, &consumed, sizeof(Lanes));
    std::memcpy(produced_ + at, &produced, sizeof(Lanes));
    std::memcpy(first_byte_ + at, &first_byte, sizeof(Lanes));
  }

  const char* block_;
  std::size_t size_ = 0;
  /// By position in the block. A rare item consumes 0.
  std::uint8_t consumed_[kBlockSize];
  std::uint8_t produced_[kBlockSize];
  std::uint8_t first_byte_[kBlockSize];
};

}  // namespace fzt

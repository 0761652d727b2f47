#pragma once

#include <algorithm>
#include <cstdint>

#include "fzt/base/bytes.h"

/// Classes of bytes, the same in every locale.
namespace fzt::reducer {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_letter(char byte) { return (byte | 32) >= 'a' && (byte | 32) <= 'z'; }
constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
constexpr bool is_ascii_text(char byte) { return (byte >= ' ' && byte <= '~') || is_space(byte); }
constexpr bool is_all_text(ByteView bytes) { return std::ranges::all_of(bytes, is_ascii_text); }
/// Part of a name or a number. Bytes past ASCII count, so that UTF-8 stays in one piece.
constexpr bool is_word(char byte) {
  return is_digit(byte) || is_letter(byte) || byte == '_' || (byte & 0x80) != 0;
}

/// Lower is plainer.
constexpr int oddness(char byte) {
  const int value = static_cast<std::uint8_t>(byte);
  if (byte == '\0') return 0;
  if (byte == '0') return 1;
  if (byte == 'a') return 2;
  if (byte == ' ') return 3;
  if (is_digit(byte) || (byte >= 'a' && byte <= 'z')) return 256 + value;
  return (is_ascii_text(byte) ? 512 : 768) + value;
}

}  // namespace fzt::reducer

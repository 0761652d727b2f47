#pragma once

#include <utf8proc.h>

#include <string>

#include "fzt/base/bytes.h"

namespace fzt {

struct DecodedRune {
  char32_t value = 0;
  /// 0 if the bytes are not UTF-8.
  std::size_t length = 0;
};

inline DecodedRune first_rune(ByteView bytes) {
  utf8proc_int32_t value = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()),
                                       static_cast<utf8proc_ssize_t>(bytes.size()), &value);
  if (length <= 0) return {};
  return {static_cast<char32_t>(value), static_cast<std::size_t>(length)};
}

inline ByteView valid_utf8_prefix(ByteView bytes) {
  std::size_t size = 0;
  while (const std::size_t length = first_rune(bytes.substr(size)).length) size += length;
  return bytes.substr(0, size);
}

inline bool is_utf8(ByteView bytes) { return valid_utf8_prefix(bytes).size() == bytes.size(); }

inline bool is_scalar_value(std::uint64_t number) {
  return number <= 0x10ffff && utf8proc_codepoint_valid(static_cast<utf8proc_int32_t>(number));
}

inline std::string to_utf8(char32_t rune) {
  utf8proc_uint8_t bytes[4];
  return {bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(rune), bytes)};
}

inline utf8proc_category_t category_of(char32_t rune) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(rune));
}

}  // namespace fzt

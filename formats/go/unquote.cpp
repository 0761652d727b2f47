#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "fzt/base/utf8_internal.h"
#include "fzt/formats/go/common_items_internal.h"
#include "fzt/formats/go/escapes_internal.h"
#include "fzt/formats/go/quote.h"
#include "fzt/formats/go/reserve_internal.h"

namespace fzt {
namespace {

constexpr std::uint8_t kNotHex = 0xff;

constexpr auto kHexValues = [] {
  std::array<std::uint8_t, 256> table{};
  table.fill(kNotHex);
  for (std::uint8_t digit = 0; digit < 16; ++digit) table[kHexDigits[digit]] = digit;
  for (std::uint8_t digit = 10; digit < 16; ++digit) table['A' + digit - 10] = digit;
  return table;
}();

struct Escape {
  char32_t value;
  /// \x and octal escapes give a byte; the others give a character.
  bool is_byte;
};

/// `text` starts with a backslash.
Escape take_escape(std::string_view& text, char quote) {
  const char* const start = text.data();
  const char letter = text.size() > 1 ? text[1] : '\0';
  const std::size_t named = kEscapeLetters.find(letter);
  if (named != std::string_view::npos || letter == quote) {
    text.remove_prefix(2);
    return {octet(letter == quote ? quote : kEscapedControls[named]), true};
  }
  const bool octal = letter >= '0' && letter <= '7';
  const std::size_t digits = octal ? 3 : letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (digits == 0) throw GoSyntaxError{start, "unknown escape sequence"};
  text.remove_prefix(octal ? 1 : 2);
  const unsigned base = octal ? 8 : 16;
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < digits; ++i) {
    if (i >= text.size() || kHexValues[octet(text[i])] >= base) {
      throw GoSyntaxError{start,
                          fmt::format("this escape needs {} {} digits", digits, octal ? "octal" : "hex")};
    }
    value = value * base + kHexValues[octet(text[i])];
  }
  text.remove_prefix(digits);
  const bool is_byte = digits <= 3;
  if (is_byte ? value > 0xff : !is_scalar_value(value)) {
    throw GoSyntaxError{start, is_byte ? "this escape is above \\377" : "this escape is not a character"};
  }
  return {static_cast<char32_t>(value), is_byte};
}

Bytes take_raw_string(std::string_view& text) {
  const char* const start = text.data();
  Bytes bytes;
  for (text.remove_prefix(1); !text.starts_with('`');) {
    if (text.empty()) throw GoSyntaxError{start, "this string is not closed on its line"};
    const char32_t rune = take_go_character(text);
    if (rune != '\r') bytes += to_utf8(rune);
  }
  text.remove_prefix(1);
  return bytes;
}

}  // namespace

char32_t take_go_character(std::string_view& text) {
  const DecodedRune rune = first_rune(text);
  if (rune.length == 0 || rune.value == 0) {
    throw GoSyntaxError{
        text.data(),
        fmt::format("a raw byte that Go source cannot hold; write it as \\x{:02x}", octet(text.front()))};
  }
  if (rune.value == 0xfeff) throw GoSyntaxError{text.data(), "a raw byte order mark; write it as \\ufeff"};
  text.remove_prefix(rune.length);
  return rune.value;
}

Bytes take_go_string(std::string_view& text) {
  if (text.starts_with('`')) return take_raw_string(text);
  const char* const start = text.data();
  text.remove_prefix(1);
  Bytes bytes;
  char buffer[kQuoteChunk + 4];
  CommonItems common(text);
  for (char* next = buffer;;) {
    next = common.take(text, next, buffer + kQuoteChunk);
    if (text.empty()) throw GoSyntaxError{start, "this string is not closed on its line"};
    const bool closed = text.front() == '"';
    if (closed || next >= buffer + kQuoteChunk) {
      if (!closed && bytes.empty()) reserve_large(bytes, next - buffer + text.size());
      bytes.append(buffer, next - buffer);
      next = buffer;
      if (closed) break;
    } else if (text.front() != '\\') {
      const char* const character = text.data();
      take_go_character(text);
      next = std::copy(character, text.data(), next);
    } else if (const Escape escape = take_escape(text, '"'); escape.is_byte) {
      *next++ = static_cast<char>(escape.value);
    } else {
      next = std::ranges::copy(to_utf8(escape.value), next).out;
    }
  }
  text.remove_prefix(1);
  return bytes;
}

char32_t take_go_rune(std::string_view& text) {
  const char* const start = text.data();
  text.remove_prefix(1);
  if (!text.empty() && text.front() != '\'') {
    const char32_t rune = text.front() == '\\' ? take_escape(text, '\'').value : take_go_character(text);
    if (text.starts_with('\'')) {
      text.remove_prefix(1);
      return rune;
    }
  }
  throw GoSyntaxError{start, "single quotes must hold exactly one character"};
}

}  // namespace fzt

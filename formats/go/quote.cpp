#include "fzt/formats/go/quote.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "fzt/formats/utf8_internal.h"

namespace fzt {
namespace {

constexpr std::string_view kEscapedControls = "\a\b\f\n\r\t\v\\";
constexpr std::string_view kEscapeLetters = "abfnrtv\\";
constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::uint8_t kNotHex = 0xff;

/// Output is gathered in a buffer of this many input bytes, so that the inner loops check no capacity.
constexpr std::size_t kQuoteChunk = 4096;

struct Spelling {
  char text[4];
  std::uint32_t length;
};

/// Each byte as it is written inside double quotes when it is not part of a longer character.
constexpr auto kSpellings = [] {
  std::array<Spelling, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    table[byte] = byte >= ' ' && byte <= '~'
                      ? Spelling{{static_cast<char>(byte)}, 1}
                      : Spelling{{'\\', 'x', kHexDigits[byte >> 4], kHexDigits[byte & 15]}, 4};
  }
  for (std::size_t i = 0; i < kEscapedControls.size(); ++i) {
    table[kEscapedControls[i]] = {{'\\', kEscapeLetters[i]}, 2};
  }
  table['"'] = {{'\\', '"'}, 2};
  return table;
}();

constexpr auto kHexValues = [] {
  std::array<std::uint8_t, 256> table{};
  table.fill(kNotHex);
  for (std::uint8_t digit = 0; digit < 16; ++digit) table[kHexDigits[digit]] = digit;
  for (std::uint8_t digit = 10; digit < 16; ++digit) table['A' + digit - 10] = digit;
  return table;
}();

std::uint8_t octet(char c) { return static_cast<std::uint8_t>(c); }

/// Letters, marks, numbers, punctuation and symbols.
bool go_prints(char32_t rune) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(rune));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_SO;
}

/// Writes \uNNNN or \UNNNNNNNN and returns its end.
char* write_rune_escape(char* out, char32_t rune) {
  const bool wide = rune > 0xffff;
  *out++ = '\\';
  *out++ = wide ? 'U' : 'u';
  for (int shift = wide ? 28 : 12; shift >= 0; shift -= 4) *out++ = kHexDigits[rune >> shift & 15];
  return out;
}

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

/// Decodes plain ASCII and \xNN, which is nearly all of a literal, from the front of `text`. Binary data
/// mixes the two at random, so choosing between them takes no branch.
char* take_common_bytes(std::string_view& text, char* out, const char* out_end) {
  if (text.size() < 4) return out;
  const char* in = text.data();
  for (const char* const last = in + text.size() - 4; in <= last && out < out_end;) {
    const unsigned high = kHexValues[octet(in[2])];
    const unsigned low = kHexValues[octet(in[3])];
    const unsigned escaped = in[0] == '\\';
    const unsigned hex = escaped & (in[1] == 'x') & ((high | low) < 16);
    if ((hex | (kSpellings[octet(in[0])].length == 1)) == 0) break;
    *out++ = static_cast<char>(in[0] ^ (-escaped & (in[0] ^ (high << 4 | low))));
    in += 1 + 3 * escaped;
  }
  text.remove_prefix(in - text.data());
  return out;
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

void append_go_quoted(std::string& out, ByteView bytes) {
  out += '"';
  char buffer[4 * kQuoteChunk + 16];
  const char* in = bytes.data();
  const char* const end = in + bytes.size();
  while (in < end) {
    char* next = buffer;
    for (const char* const stop = in + std::min<std::size_t>(end - in, kQuoteChunk); in < stop;) {
      // One test for a lead byte and a continuation byte, as either alone is unpredictable in binary data.
      const unsigned pair = octet(in[0]) << 8 | octet(in[in + 1 < end ? 1 : 0]);
      if ((pair & 0xc0c0) == 0xc080) {
        if (const DecodedRune rune = first_rune(ByteView(in, end - in)); rune.length > 0) {
          next = go_prints(rune.value) ? std::copy_n(in, rune.length, next)
                                       : write_rune_escape(next, rune.value);
          in += rune.length;
          continue;
        }
      }
      const Spelling& spelling = kSpellings[octet(*in++)];
      std::memcpy(next, spelling.text, sizeof spelling.text);
      next += spelling.length;
    }
    out.append(buffer, next - buffer);
  }
  out += '"';
}

std::string go_quote(ByteView bytes) {
  std::string out;
  append_go_quoted(out, bytes);
  return out;
}

std::string go_quote_rune(char32_t rune) {
  if (rune == '\'') return "'\\''";
  if (rune == '"') return "'\"'";
  std::string literal = go_quote(to_utf8(rune));
  literal.front() = literal.back() = '\'';
  return literal;
}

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
  for (char* next = buffer;;) {
    next = take_common_bytes(text, next, buffer + kQuoteChunk);
    if (text.empty()) throw GoSyntaxError{start, "this string is not closed on its line"};
    const bool closed = text.front() == '"';
    if (closed || next >= buffer + kQuoteChunk) {
      if (!closed && bytes.empty()) bytes.reserve(next - buffer + text.size());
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

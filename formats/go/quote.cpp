#include "fzt/formats/go/quote.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "fzt/base/utf8_internal.h"
#include "fzt/formats/go/reserve_internal.h"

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
  const utf8proc_category_t category = category_of(rune);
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

/// Two overlapping pairs cover two to four bytes, with no call to memmove.
char* copy_rune(char* out, const char* in, std::size_t length) {
  std::memcpy(out, in, 2);
  std::memcpy(out + length - 2, in + length - 2, 2);
  return out + length;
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

/// Sixteen bytes that the compiler treats with vector instructions. A comparison gives all ones or zero.
using Lanes = std::uint8_t __attribute__((vector_size(16)));

Lanes lanes_at(const char* bytes) {
  Lanes lanes;
  std::memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

Lanes within(Lanes bytes, std::uint8_t low, std::uint8_t high) {
  return Lanes(bytes - low <= static_cast<std::uint8_t>(high - low));
}
Lanes equal_to(Lanes bytes, char c) { return Lanes(bytes == octet(c)); }
Lanes is_plain(Lanes bytes) {
  return within(bytes, ' ', '~') & ~equal_to(bytes, '\\') & ~equal_to(bytes, '"');
}
Lanes is_hex_digit(Lanes bytes) { return within(bytes, '0', '9') | within(bytes | 0x20, 'a', 'f'); }
Lanes hex_digit_value(Lanes bytes) { return (bytes & 15) + (within(bytes, 'A', 'f') & 9); }

/// Decodes the common items of a literal. Binary data mixes plain bytes and escapes at random, which defeats
/// branch prediction, so it first works out what an item starting at each position would be, and then hops.
class CommonItems {
 public:
  explicit CommonItems(std::string_view text) : block_(text.data()) {}

  /// Stops at a rare item, near the end of `text`, or at `out_end`, which it may pass by four bytes.
  char* take(std::string_view& text, char* out, const char* out_end) {
    std::size_t at = text.data() - block_;
    if (at >= size_) {
      survey(text);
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

  void survey(std::string_view text) {
    block_ = text.data();
    size_ = std::min(kBlockSize,
                     (std::max(text.size(), kLongestItem) - kLongestItem) / sizeof(Lanes) * sizeof(Lanes));
    for (std::size_t at = 0; at < size_; at += sizeof(Lanes)) survey_lanes(text.data() + at, at);
  }

  void survey_lanes(const char* in, std::size_t at) {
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
          next =
              go_prints(rune.value) ? copy_rune(next, in, rune.length) : write_rune_escape(next, rune.value);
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

#include "fzt/formats/go/quote.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "fzt/base/utf8_internal.h"
#include "fzt/formats/go/escapes_internal.h"

namespace fzt {
namespace {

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

}  // namespace fzt

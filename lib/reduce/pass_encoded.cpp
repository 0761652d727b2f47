#include <algorithm>
#include <set>

#include "fzt/base/hash.h"
#include "fzt/base/text.h"
#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/passes_internal.h"

namespace fzt::reducer {
namespace {

constexpr std::size_t kShortestEncoded = 24;

/// A way to spell bytes as text.
struct Encoding {
  bool hex;
  /// The letters of hex are capitals; or base64 has "-" and "_" for "+" and "/".
  bool variant;
  bool padded;
  std::size_t line_width;
  ByteView line_end;

  /// Swaps the usual spelling and the variant.
  Bytes swapped(Bytes text) const {
    if (!variant) return text;
    const ByteView from = hex ? "abcdefABCDEF" : "+/-_";
    for (char& digit : text) {
      if (const std::size_t at = from.find(digit); at != ByteView::npos)
        digit = from[(at + from.size() / 2) % from.size()];
    }
    return text;
  }

  std::optional<Bytes> decode(ByteView text) const {
    Bytes digits = swapped(Bytes(text));
    std::erase_if(digits, is_space);
    return hex ? from_hex(digits) : from_base64(digits);
  }

  Bytes encode(ByteView contents) const {
    Bytes digits = swapped(hex ? to_hex(contents) : to_base64(contents));
    if (!padded) std::erase(digits, '=');
    Bytes text;
    for (std::size_t at = 0; at < digits.size(); at += std::min(line_width, digits.size()))
      text.append(at > 0 ? line_end : "").append(digits, at, line_width);
    return text;
  }
};

bool is_base64_digit(char byte) { return is_letter(byte) || is_digit(byte) || contains("+/-_", {&byte, 1}); }

/// Goes on over a line break only after a line as long as the first, which is long.
std::size_t end_of_encoded(ByteView bytes, std::size_t at) {
  constexpr std::size_t shortest_line = 60;
  for (std::size_t width = 0;;) {
    const std::size_t line = at;
    while (at < bytes.size() && is_base64_digit(bytes[at])) ++at;
    if (width == 0) width = at - line;
    const std::size_t next = at + (bytes.substr(at).starts_with("\r\n") ? 2 : 1);
    const bool goes_on = at - line == width && width >= shortest_line && next < bytes.size() &&
                         bytes[next - 1] == '\n' && is_base64_digit(bytes[next]) &&
                         !bytes.substr(next).starts_with("--");
    if (!goes_on)
      return at + (bytes.substr(at).starts_with("==") ? 2 : bytes.substr(at).starts_with('=') ? 1 : 0);
    at = next;
  }
}

/// Nothing for what may well be a name, a number or a filler.
std::optional<Encoding> encoding_of(ByteView text) {
  const auto has = [&](ByteView any) { return text.find_first_of(any) != ByteView::npos; };
  if (!has("0123456789") || std::set(text.begin(), text.end()).size() < 8) return std::nullopt;
  const bool hex = text.find_first_not_of("0123456789abcdefABCDEF\r\n") == ByteView::npos;
  if (hex ? !has("abcdefABCDEF") : !has("ABCDEFGHIJKLMNOPQRSTUVWXYZ") || !has("abcdefghijklmnopqrstuvwxyz"))
    return std::nullopt;
  const bool variant = has(hex ? "ABCDEF" : "-_");
  const std::size_t digits = text.size() - std::ranges::count_if(text, is_space);
  return Encoding{hex, variant, has("=") || (digits % 4 == 0 && !variant), text.find_first_of("\r\n"),
                  has("\r") ? "\r\n" : "\n"};
}

void reduce_encoded_runs(Draft& draft, std::size_t shortest) {
  const ByteView bytes = draft.bytes();
  for (std::size_t at = 0; at < bytes.size() && draft.patience() > 0;) {
    const Span span{at, end_of_encoded(bytes, at)};
    at = span.end + 1;
    if (span.size() < shortest) continue;
    const std::optional<Encoding> encoding = encoding_of(span.of(bytes));
    const std::optional<Bytes> contents = encoding ? encoding->decode(span.of(bytes)) : std::nullopt;
    if (!contents || encoding->encode(*contents) != span.of(bytes)) continue;
    const auto put_back = [&](ByteView other) { return Edit{{span, encoding->encode(other)}}; };
    draft.reduce_contents(*contents, put_back, run_all_passes);
  }
}

}  // namespace

void reduce_encoded_bulk(Draft& draft) {
  reduce_encoded_runs(draft, std::max(draft.bytes().size() / 2, kShortestEncoded));
}

void reduce_encoded(Draft& draft) { reduce_encoded_runs(draft, kShortestEncoded); }

}  // namespace fzt::reducer

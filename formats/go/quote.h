#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "fzt/base/bytes.h"

/// Go's string and character literals.
namespace fzt {

/// A double-quoted literal, as %q writes it.
std::string go_quote(ByteView bytes);
void append_go_quoted(std::string& out, ByteView bytes);
/// A single-quoted literal for a Unicode scalar value.
std::string go_quote_rune(char32_t rune);

/// What is wrong with Go text. `where` points into the text that was being read.
struct GoSyntaxError {
  const char* where;
  std::string reason;
};

/// Each removes one item from the front of `text`, or throws GoSyntaxError.
/// A literal that opens with a double or a back quote.
Bytes take_go_string(std::string_view& text);
/// A literal that opens with a single quote.
char32_t take_go_rune(std::string_view& text);
/// A character that Go source may hold: valid UTF-8, and neither NUL nor a byte order mark.
char32_t take_go_character(std::string_view& text);

}  // namespace fzt

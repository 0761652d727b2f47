#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "fzt/base/text.h"
#include "fzt/base/utf8_internal.h"
#include "fzt/corpus/limits.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/formats/go/number_internal.h"

namespace fzt {
namespace {

/// Go trims all of Unicode's white space from the ends of a line, but allows only ASCII's inside it.
bool is_unicode_space(char32_t rune) {
  if (rune < 0x80) return rune == ' ' || (rune >= '\t' && rune <= '\r');
  const utf8proc_category_t category = category_of(rune);
  return rune == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

std::string_view without_leading_space(std::string_view text) {
  for (DecodedRune rune = first_rune(text); is_unicode_space(rune.value); rune = first_rune(text)) {
    text.remove_prefix(rune.length);
  }
  return text;
}

/// Reads one line as Go does: as an expression, which must be a conversion of one literal.
class GoLineParser {
 public:
  explicit GoLineParser(std::string_view line) : rest_(without_bom(line)) {}

  Value parse() {
    Value value = conversion();
    take("...");
    take(",");
    expect(")");
    skip_blanks();
    if (take("//")) {
      while (!rest_.empty()) take_go_character(rest_);
    }
    if (!without_leading_space(rest_).empty()) fail("unexpected text after the value");
    return value;
  }

 private:
  [[noreturn]] void fail(std::string reason) const { throw GoSyntaxError{rest_.data(), std::move(reason)}; }

  void skip_blanks() {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
      if (!rest_.starts_with("/*")) return;
      if (rest_.find("*/", 2) == std::string_view::npos) fail("this comment is not closed on its line");
      for (rest_.remove_prefix(2); !rest_.starts_with("*/");) take_go_character(rest_);
      rest_.remove_prefix(2);
    }
  }

  bool next_is(std::string_view token) {
    skip_blanks();
    return rest_.starts_with(token);
  }

  bool take(std::string_view token) {
    if (!next_is(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail(fmt::format("expected '{}'", token));
  }

  std::string_view next_word() {
    skip_blanks();
    const auto in_word = [](char c) {
      return (c >= '0' && c <= '9') || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    };
    return rest_.substr(0, std::ranges::find_if_not(rest_, in_word) - rest_.begin());
  }

  bool take_word(std::string_view word) { return next_word() == word && take(word); }

  /// Up to the end of the argument.
  Value conversion() {
    if (take("[")) {
      expect("]");
      if (!take_word("byte")) fail("expected 'byte': Go reads no other slice");
      return Value::of_bytes(string_argument());
    }
    if (take_word("math")) {
      expect(".");
      const bool wide = take_word("Float64frombits");
      if (!wide && !take_word("Float32frombits")) fail("expected Float64frombits or Float32frombits");
      expect("(");
      return Value::of_bits(wide ? Type::float64 : Type::float32,
                            number(wide ? Type::uint64 : Type::uint32).bits);
    }
    const std::string_view name = next_word();
    const Type type = named_type(name);
    take(name);
    if (type == Type::string) return Value::of_string(string_argument());
    expect("(");
    if (type == Type::boolean) return boolean();
    if ((name == "byte" || name == "rune") && next_is("'")) return character(type);
    return is_float(type) ? floating(type) : number(type);
  }

  Type named_type(std::string_view name) const {
    const std::optional<Type> type = find_type(name);
    if (!type) fail("expected a value such as []byte(\"...\"), string(\"...\") or int(1)");
    return *type;
  }

  Bytes string_argument() {
    expect("(");
    if (!next_is("\"") && !next_is("`")) fail("expected a quoted string");
    return take_go_string(rest_);
  }

  Value boolean() {
    const bool truth = take_word("true");
    if (!truth && !take_word("false")) fail("expected true or false");
    return Value::of_bits(Type::boolean, truth ? 1 : 0);
  }

  Value character(Type type) {
    const char* const start = rest_.data();
    const char32_t rune = take_go_rune(rest_);
    if (type == Type::uint8 && rune > 0xff)
      throw GoSyntaxError{start, "this character does not fit in a byte"};
    return Value::of_bits(type, rune);
  }

  Value floating(Type type) {
    if (take_word("NaN")) return go_nan(type);
    const std::string_view before = rest_;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const std::string_view sign : {"-", "+", "!", "^", "&", "~", "<-"}) {
      if (take(sign) && take_word("Inf")) return Value::of_float(type, sign == "-" ? -infinity : infinity);
      rest_ = before;
    }
    return number(type);
  }

  Value number(Type type) {
    const bool negative = take("-");
    skip_blanks();
    return take_go_number(rest_, type, negative);
  }

  std::string_view rest_;
};

/// Removes a line and its newline from the front of `text`.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

Values parse_go_entry(std::string_view text) {
  text = without_leading_space(text);
  const std::string_view header = take_line(text);
  if (trim(header) != kGoHeader) {
    throw GoSyntaxError{
        header.data(),
        fmt::format("the first line must be '{}', in plain ASCII and ended by LF or CRLF", kGoHeader)};
  }
  Values values;
  for (text = without_leading_space(text); !text.empty(); text = without_leading_space(text)) {
    if (values.size() == kMaxValues) {
      throw GoSyntaxError{text.data(), fmt::format("more than {} values, the limit", kMaxValues)};
    }
    values.push_back(GoLineParser(take_line(text)).parse());
  }
  if (values.empty()) throw GoSyntaxError{text.data(), "no value follows the header"};
  return values;
}

}  // namespace

Values decode_go_v1(ByteView text, std::string_view name) {
  text = without_bom(text);
  try {
    return parse_go_entry(text);
  } catch (const GoSyntaxError& error) {
    const std::string_view before = text.substr(0, error.where - text.data());
    const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    throw Error(
        fmt::format("{}:{}:{}: {}", name, std::ranges::count(before, '\n') + 1, column, error.reason));
  }
}

bool has_exact_go_header(ByteView text) {
  if (!text.starts_with(kGoHeader)) return false;
  text.remove_prefix(kGoHeader.size());
  return text.starts_with('\n') || text.starts_with("\r\n");
}

Value parse_go_literal(std::string_view literal) {
  try {
    return GoLineParser(literal).parse();
  } catch (const GoSyntaxError& error) {
    throw Error(fmt::format("{}: {}", literal, error.reason));
  }
}

}  // namespace fzt

#include <fmt/core.h>

#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>

#include "fzt/base/text.h"
#include "fzt/formats/go/number_internal.h"
#include "fzt/formats/go/quote.h"

namespace fzt {
namespace {

struct NumberLiteral {
  /// Without the base prefix and the underscores.
  std::string digits;
  int base = 10;
  bool prefixed = false;
  bool is_integer = true;
};

class NumberScanner {
 public:
  explicit NumberScanner(std::string_view& text) : text_(text), start_(text.data()) {}

  NumberLiteral scan() {
    if (text_.size() > 1 && text_[0] == '0' && contains("xXoObB", text_.substr(1, 1))) {
      const char letter = static_cast<char>(text_[1] | 0x20);
      literal_ = {.base = letter == 'x' ? 16 : letter == 'o' ? 8 : 2, .prefixed = true};
      text_.remove_prefix(2);
    }
    const bool hex = literal_.base == 16;
    bool has_digits = take_digits(hex, literal_.prefixed);
    const bool has_point = take_one_of(".");
    if (has_point && take_digits(hex, false)) has_digits = true;
    if (!has_digits) fail("expected a number");
    const bool has_exponent = take_one_of(hex ? "pP" : "eE");
    if (has_exponent) {
      take_one_of("+-");
      if (!take_digits(false, false)) fail("this exponent has no digits");
    }
    if (hex && has_point && !has_exponent) fail("a hexadecimal float needs a p exponent");
    literal_.is_integer = !has_point && !has_exponent;
    if (literal_.is_integer && !literal_.prefixed && literal_.digits[0] == '0') literal_.base = 8;
    if (literal_.base < 10 &&
        literal_.digits.find_first_not_of(literal_.base == 2 ? "01" : "01234567") != std::string::npos) {
      fail(literal_.base == 2 ? "not a binary number" : "not an octal number, which a leading 0 calls for");
    }
    return std::move(literal_);
  }

 private:
  [[noreturn]] void fail(const char* reason) const { throw GoSyntaxError{start_, reason}; }

  bool take_one_of(std::string_view choices) {
    if (text_.empty() || choices.find(text_.front()) == std::string_view::npos) return false;
    literal_.digits += text_.front();
    text_.remove_prefix(1);
    return true;
  }

  bool take_digits(bool hex, bool after_prefix) {
    const std::string_view digits = hex ? "0123456789abcdefABCDEF" : "0123456789";
    for (bool any = false;; any = true) {
      const bool separated = text_.starts_with('_');
      if (separated) text_.remove_prefix(1);
      const bool digit = take_one_of(digits);
      if (separated && !(digit && (any || after_prefix))) fail("an underscore must stand between digits");
      if (!digit) return any;
    }
  }

  std::string_view& text_;
  const char* start_;
  NumberLiteral literal_;
};

/// strtod rather than from_chars, which cannot tell an overflow from an underflow. Go takes the latter.
Value parse_float(const std::string& text, Type type) {
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return Value::of_float(type, type == Type::float32 ? strtof_l(text.c_str(), nullptr, c_locale)
                                                     : strtod_l(text.c_str(), nullptr, c_locale));
}

}  // namespace

Value take_go_number(std::string_view& text, Type type, bool negative) {
  const char* const start = text.data();
  const NumberLiteral literal = NumberScanner(text).scan();
  const auto fault = [&](const char* reason) {
    return GoSyntaxError{start, fmt::format("{} {}", reason, type_name(type))};
  };
  if (is_float(type)) {
    if (literal.prefixed && literal.is_integer) throw fault("only a decimal integer can be a");
    Value value = parse_float(
        fmt::format("{}{}{}", negative ? "-" : "", literal.prefixed ? "0x" : "", literal.digits), type);
    if (std::isinf(value.as_float())) throw fault("this number does not fit in");
    return value;
  }
  if (!literal.is_integer) throw fault("expected an integer for");
  std::uint64_t magnitude = 0;
  const std::string& digits = literal.digits;
  const bool parsed =
      std::from_chars(digits.data(), digits.data() + digits.size(), magnitude, literal.base).ec ==
      std::errc();
  const std::uint64_t all_ones = Value::of_bits(type, ~std::uint64_t{0}).bits;
  const std::uint64_t most = is_signed(type) ? all_ones / 2 + (negative ? 1 : 0) : all_ones;
  if (!parsed || magnitude > most || (negative && !is_signed(type)))
    throw fault("this number does not fit in");
  return Value::of_bits(type, negative ? -magnitude : magnitude);
}

}  // namespace fzt

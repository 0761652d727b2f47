#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "fzt/base/hash.h"
#include "fzt/base/utf8_internal.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/formats/go/number_internal.h"
#include "fzt/formats/go/reserve_internal.h"

namespace fzt {
namespace {

std::string shortest_digits(const Value& value, std::chars_format form) {
  char text[32];
  const double number = value.as_float();
  return {text,
          (value.type == Type::float32 ? std::to_chars(text, std::end(text), static_cast<float>(number), form)
                                       : std::to_chars(text, std::end(text), number, form))
              .ptr};
}

std::string from_bits_call(const Value& value) {
  return fmt::format("math.Float{}frombits({:#x})", 8 * width_of(value.type), value.bits);
}

/// What goes between the parentheses, for any scalar but an unusual NaN.
std::string go_scalar_text(const Value& value) {
  if (value.type == Type::uint8) return go_quote_rune(value.bits);
  if (!is_float(value.type)) return value.scalar_text();
  if (std::isnan(value.as_float())) return "NaN";
  if (std::isinf(value.as_float())) return value.as_float() > 0 ? "+Inf" : "-Inf";
  std::string scientific = shortest_digits(value, std::chars_format::scientific);
  const int exponent = std::stoi(scientific.substr(scientific.find('e') + 1));
  return exponent < -4 || exponent >= 6 ? scientific : shortest_digits(value, std::chars_format::fixed);
}

void append_go_literal(std::string& out, const Value& value) {
  if (is_sequence(value.type)) {
    out.append(type_name(value.type)) += '(';
    append_go_quoted(out, value.data);
    out += ')';
  } else if (value.type == Type::int32 && is_scalar_value(value.bits)) {
    out += fmt::format("rune({})", go_quote_rune(value.bits));
  } else if (is_float(value.type) && std::isnan(value.as_float()) && value != go_nan(value.type)) {
    out += from_bits_call(value);
  } else {
    out += fmt::format("{}({})", type_name(value.type), go_scalar_text(value));
  }
}

/// Go's constants have no NaN, infinity or negative zero.
std::string go_expression(const Value& value) {
  if (!is_float(value.type)) return go_literal(value);
  const double number = value.as_float();
  if (std::isnan(number)) return from_bits_call(value);
  if (!std::isinf(number) && (number != 0 || !std::signbit(number))) return go_literal(value);
  const std::string call = number == 0 ? "math.Copysign(0, -1)" : number > 0 ? "math.Inf(1)" : "math.Inf(-1)";
  return value.type == Type::float32 ? "float32(" + call + ")" : call;
}

}  // namespace

std::string go_literal(const Value& value) {
  std::string out;
  append_go_literal(out, value);
  return out;
}

Bytes encode_go_v1(const Values& values) {
  std::size_t most = kGoHeader.size() + 1;
  for (const Value& value : values) most += 4 * value.data.size() + 48;
  Bytes out;
  reserve_large(out, most);
  out.append(kGoHeader) += '\n';
  for (const Value& value : values) {
    append_go_literal(out, value);
    out += '\n';
  }
  return out;
}

std::string go_file_name(ByteView encoded) { return sha256_hex(encoded).substr(0, 16); }

std::string go_add_call(const Values& values) {
  std::string call = "f.Add(";
  for (const Value& value : values) call.append(&value == values.data() ? "" : ", ") += go_expression(value);
  return call + ")\n";
}

}  // namespace fzt

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "fzt/base/text.h"
#include "fzt/formats/go/quote.h"
#include "fzt/output/conditions_internal.h"

namespace fzt {
namespace {

std::string byte_literal(std::size_t byte) {
  return byte >= ' ' && byte <= '~' ? go_quote_rune(static_cast<char32_t>(byte))
                                    : fmt::format("0x{:02x}", byte);
}

std::vector<std::string> byte_intervals(const std::bitset<256>& bytes) {
  std::vector<std::string> intervals;
  for (std::size_t last = 0; last < bytes.size(); ++last) {
    if (!bytes[last]) continue;
    const std::size_t first = last;
    while (last + 1 < bytes.size() && bytes[last + 1]) ++last;
    intervals.push_back(first == last ? byte_literal(first)
                                      : byte_literal(first) + ".." + byte_literal(last));
  }
  return intervals;
}

std::string byte_set_text(const std::bitset<256>& bytes) {
  constexpr std::size_t most_shown = 8;
  const std::vector<std::string> intervals = byte_intervals(bytes);
  std::string text;
  for (std::size_t i = 0; i < std::min(intervals.size(), most_shown); ++i)
    text += (i > 0 ? " " : "") + intervals[i];
  return intervals.size() > most_shown ? fmt::format("{} ... ({} values)", text, bytes.count()) : text;
}

std::string free_condition(const SpanCondition& span) {
  std::bitset<256> refused_text;
  for (std::size_t byte = ' '; byte <= '~'; ++byte) refused_text[byte] = !span.allowed[byte];
  std::string text = span.allowed.all() ? "any bytes" : "any text";
  if (refused_text.any()) text += " without " + byte_set_text(refused_text);
  return text + (span.needed == 0 ? "; can be left out" : "; needs " + counted(span.needed, "byte"));
}

/// A float's bound is given as exclusive if that is shorter: "> 0.5", not ">= 0.5000000000000001".
std::string bound_text(const Value& bound, bool lower) {
  const std::string sign = lower ? ">" : "<";
  if (is_float(bound.type) && bound.as_float() != 0) {
    const bool towards_zero = lower == (bound.as_float() > 0);
    const std::string beyond =
        Value::of_bits(bound.type, towards_zero ? bound.bits - 1 : bound.bits + 1).scalar_text();
    if (beyond.size() + 2 < bound.scalar_text().size()) return sign + " " + beyond;
  }
  return sign + "= " + bound.scalar_text();
}

std::string scalar_condition(const ArgumentCondition& argument) {
  if (argument.role == Role::free) return "any";
  std::string text;
  if (argument.role == Role::fixed) {
    text = "== " + argument.value.scalar_text();
  } else {
    if (argument.lowest) text = bound_text(*argument.lowest, true);
    if (argument.highest) text += (text.empty() ? "" : " and ") + bound_text(*argument.highest, false);
  }
  for (const Value& other : argument.also) {
    text += (&other == argument.also.data() ? "; also " : ", ") + other.scalar_text();
  }
  return text;
}

/// Only for fixed parts with anything between them.
std::optional<std::string> sequence_condition(const ArgumentCondition& argument) {
  const std::vector<SpanCondition>& spans = argument.spans;
  if (spans.size() == 1 && spans[0].role == Role::free && spans[0].needed > 0 && spans[0].allowed.all()) {
    return fmt::format("has length {} {}",
                       argument.open_at_end                      ? ">="
                       : spans[0].needed == spans[0].span.size() ? "=="
                                                                 : "from",
                       spans[0].needed);
  }
  std::string parts;
  std::size_t count = 0;
  bool open_at_start = false;
  bool open = false;
  for (const SpanCondition& span : spans) {
    if (span.role == Role::free && span.needed == 0) {
      open = true;
      continue;
    }
    open = open || span.open_before;
    if (span.role != Role::fixed || span.span.size() > 64 || (count > 0 && !open)) return std::nullopt;
    if (count++ == 0) open_at_start = open;
    parts += (parts.empty() ? "" : ", then ") + go_quote(span.span.of(argument.value.data));
    open = false;
  }
  const bool open_at_end = open || argument.open_at_end;
  if (count == 0) return open_at_end ? "any" : "== \"\"";
  if (open_at_start && open_at_end) return "contains " + parts;
  if (count > 1) return std::nullopt;
  return (open_at_start ? "ends with " : open_at_end ? "starts with " : "== ") + parts;
}

}  // namespace

std::string_view role_name(Role role) {
  constexpr std::string_view names[] = {"fixed", "range", "length", "free"};
  return names[static_cast<int>(role)];
}

std::string span_condition(const SpanCondition& span) {
  if (span.role == Role::fixed) return span.span.size() == 1 ? "exactly this byte" : "exactly these bytes";
  if (span.role == Role::free) return free_condition(span);
  if (span.role == Role::length) {
    if (span.measured.empty())
      return fmt::format("{} of an empty span at {:04x}", span.measure, span.measured.begin);
    return fmt::format("{} of {:04x}..{:04x}", span.measure, span.measured.begin, span.measured.end - 1);
  }
  const bool by_exclusion = (~span.allowed).count() <= 16;
  return fmt::format("{}{} {}", span.span.size() > 1 ? "each " : "", by_exclusion ? "not" : "in",
                     byte_set_text(by_exclusion ? ~span.allowed : span.allowed));
}

std::optional<std::string> argument_condition(const ArgumentCondition& argument) {
  return is_sequence(argument.value.type) ? sequence_condition(argument) : scalar_condition(argument);
}

}  // namespace fzt

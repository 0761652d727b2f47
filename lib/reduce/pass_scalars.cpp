#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/scalar_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

/// Floats up to here hold every whole number.
constexpr double kLargestWhole = 0x1p53;

/// Whole numbers are simplest, then those with few digits, then infinity, then NaN; then the smaller.
auto float_oddness(const Value& value) {
  const double number = std::abs(value.as_float());
  const bool whole = number <= kLargestWhole && number == std::trunc(number);
  const std::string digits = Value::of_float(value.type, number).scalar_text();
  const int kind = std::isnan(number) ? 3 : std::isinf(number) ? 2 : whole ? 0 : 1;
  return std::tuple(kind, kind == 1 ? digits.size() : 0, kind == 3 ? 0 : number, value.bits);
}

bool is_simpler_number(const Value& a, const Value& b) {
  if (is_float(a.type)) return float_oddness(a) < float_oddness(b);
  return std::pair(magnitude(a), a.is_negative()) < std::pair(magnitude(b), b.is_negative());
}

Value closer_to_zero(const Value& integer, std::uint64_t amount) {
  return Value::of_bits(integer.type, integer.is_negative() ? integer.bits + amount : integer.bits - amount);
}

/// Accepts the first candidate that reproduces.
std::optional<std::size_t> accept_first(Engine& engine, Values& values, std::size_t count,
                                        const Engine::Maker& make) {
  std::optional<Engine::Found> found = engine.first(count, make);
  if (!found) return std::nullopt;
  values = std::move(found->values);
  return found->index;
}

class NumberSimplifier {
 public:
  NumberSimplifier(Engine& engine, Values& values, std::size_t argument)
      : engine_(engine), values_(values), argument_(argument), type_(values[argument].type) {}

  void simplify_integer() {
    lower(magnitude(now()), [start = now()](std::uint64_t amount) { return closer_to_zero(start, amount); });
    // Where the condition is not a threshold, it is often a remainder or a mask.
    std::vector<Value> others{Value::of_bits(type_, -now().bits)};
    for (std::uint64_t small = 0; small <= 16; ++small) others.push_back(Value::of_bits(type_, small));
    for (int bit = 63; bit >= 0; --bit) {
      const std::uint64_t mask = std::uint64_t{1} << bit;
      if ((magnitude(now()) & mask) != 0) others.push_back(closer_to_zero(now(), mask));
    }
    for (std::uint64_t power = 10; power <= magnitude(now()) && power < UINT64_MAX / 10; power *= 10) {
      others.push_back(closer_to_zero(now(), magnitude(now()) / power * power));
    }
    for (std::uint64_t step = 2; step <= std::min<std::uint64_t>(magnitude(now()), 16); ++step) {
      others.push_back(closer_to_zero(now(), magnitude(now()) / step * step));
    }
    std::ranges::stable_sort(others, is_simpler_number);
    first_of(others);
  }

  void simplify_float() {
    const double start = now().as_float();
    std::vector<double> numbers{0,
                                1,
                                -1,
                                0.5,
                                std::abs(start),
                                std::trunc(start),
                                std::ceil(start),
                                std::floor(start),
                                std::numeric_limits<double>::quiet_NaN()};
    for (int exponent = 1; exponent <= 308; exponent += exponent < 40 ? 1 + exponent / 4 : 67) {
      if (std::abs(start) > kLargestWhole) numbers.push_back(std::copysign(std::pow(10, exponent), start));
    }
    for (int digits = 0; digits < 17 && std::isfinite(start) && start != 0; ++digits) {
      // Rounded to so many digits, and the neighbours of that.
      const double step = std::pow(10, std::floor(std::log10(std::abs(start))) - digits);
      for (const double near : {start, start - step, start + step}) {
        numbers.push_back(std::strtod(fmt::format("{:.{}e}", near, digits).c_str(), nullptr));
      }
    }
    std::vector<Value> others(numbers.size());
    std::ranges::transform(numbers, others.begin(),
                           [&](double number) { return Value::of_float(type_, number); });
    std::ranges::stable_sort(others, is_simpler_number);
    first_of(others);
    const double whole = now().as_float();
    if (std::get<0>(float_oddness(now())) != 0) return;
    lower(static_cast<std::uint64_t>(std::abs(whole)), [&](std::uint64_t amount) {
      return Value::of_float(type_, whole - std::copysign(static_cast<double>(amount), whole));
    });
  }

 private:
  const Value& now() const { return values_[argument_]; }

  std::optional<std::size_t> first_of(const std::vector<Value>& others) {
    return accept_first(engine_, values_, others.size(), [&](std::size_t index) -> std::optional<Values> {
      if (!is_simpler_number(others[index], now())) return std::nullopt;
      return with_argument(values_, argument_, others[index]);
    });
  }

  void lower(std::uint64_t limit, const std::function<Value(std::uint64_t)>& lowered_by) {
    furthest(limit, [&](const std::vector<std::uint64_t>& amounts) {
      std::vector<Value> others(amounts.size());
      std::ranges::transform(amounts, others.begin(), lowered_by);
      return first_of(others);
    });
  }

  Engine& engine_;
  Values& values_;
  std::size_t argument_;
  Type type_;
};

/// Lowers the integer `a` and, by as much, the integer `b` or the length of the sequence `b`.
void lower_together(Engine& engine, Values& values, std::size_t a, std::size_t b, bool from_front) {
  const Values start = values;
  const bool sequence = is_sequence(start[b].type);
  const std::uint64_t limit =
      std::min(magnitude(start[a]), sequence ? start[b].data.size() : magnitude(start[b]));
  furthest(limit, [&](const std::vector<std::uint64_t>& amounts) {
    return accept_first(engine, values, amounts.size(), [&](std::size_t index) {
      const std::uint64_t amount = amounts[index];
      Values candidate = with_argument(start, a, closer_to_zero(start[a], amount));
      if (sequence) {
        candidate[b].data.erase(from_front ? 0 : start[b].data.size() - amount, amount);
      } else {
        candidate[b] = closer_to_zero(start[b], amount);
      }
      return candidate;
    });
  });
}

}  // namespace

void zero_arguments(Engine& engine, Values& values) {
  for (std::size_t from = 0; from < values.size();) {
    const auto found =
        accept_first(engine, values, values.size() - from, [&](std::size_t index) -> std::optional<Values> {
          const Value zero{values[from + index].type};
          if (values[from + index] == zero) return std::nullopt;
          return with_argument(values, from + index, zero);
        });
    if (!found) break;
    from += *found + 1;
  }
}

void simplify_numbers(Engine& engine, Values& values) {
  for (std::size_t argument = 0; argument < values.size(); ++argument) {
    NumberSimplifier simplifier(engine, values, argument);
    if (is_integer(values[argument].type)) simplifier.simplify_integer();
    if (is_float(values[argument].type)) simplifier.simplify_float();
  }
}

void lower_pairs(Engine& engine, Values& values) {
  for (std::size_t a = 0; a < values.size(); ++a) {
    for (std::size_t b = 0; b < values.size() && is_integer(values[a].type); ++b) {
      if (is_sequence(values[b].type)) {
        lower_together(engine, values, a, b, false);
        lower_together(engine, values, a, b, true);
      } else if (a < b && is_integer(values[b].type)) {
        lower_together(engine, values, a, b, false);
      }
    }
  }
}

}  // namespace fzt::reducer

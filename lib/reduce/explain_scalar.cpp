#include <algorithm>
#include <cmath>
#include <limits>

#include "fzt/reduce/experiment_internal.h"

namespace fzt::reducer {
namespace {

/// Numbers the values of a type in their order, from 0.
class Scale {
 public:
  explicit Scale(Type type)
      : type_(type), all_(Value::of_bits(type, UINT64_MAX).bits), sign_(all_ - (all_ >> 1)) {}

  std::uint64_t rank(const Value& value) const {
    if (is_float(type_)) return (value.bits & sign_) != 0 ? ~value.bits & all_ : value.bits | sign_;
    return is_signed(type_) ? value.bits ^ sign_ : value.bits;
  }
  Value at(std::uint64_t rank) const {
    if (is_float(type_)) return Value::of_bits(type_, (rank & sign_) != 0 ? rank ^ sign_ : ~rank);
    return Value::of_bits(type_, is_signed(type_) ? rank ^ sign_ : rank);
  }
  /// NaNs lie beyond these.
  std::uint64_t first() const { return is_float(type_) ? all_ - last() : 0; }
  std::uint64_t last() const {
    return is_float(type_) ? rank(Value::of_float(type_, std::numeric_limits<double>::infinity())) : all_;
  }

 private:
  Type type_;
  std::uint64_t all_;
  std::uint64_t sign_;
};

/// How far from the value, up to `limit`, everything seems to reproduce. It works outwards, since a far value
/// may reproduce by overflow or by chance.
std::uint64_t unbroken_reach(Experiment& experiment, std::uint64_t limit,
                             const std::function<Value(std::uint64_t)>& moved_by) {
  const auto reproduces = [&](std::uint64_t distance) -> bool {
    return experiment.each({moved_by(distance)})[0];
  };
  std::uint64_t good = 0;
  std::uint64_t bad = 0;
  for (const std::uint64_t distance :
       std::initializer_list<std::uint64_t>{1, 2, 7, 61, 4093, 0xfffffd, 0xfffffffffff5, limit}) {
    if (good == limit) return limit;
    bad = std::min(distance, limit);
    if (!reproduces(bad)) break;
    good = bad;
  }
  while (bad - good > 1) {
    const std::uint64_t middle = good + (bad - good) / 2;
    (reproduces(middle) ? good : bad) = middle;
  }
  return good;
}

/// Values that a condition other than an interval is likely to admit.
std::vector<Value> landmarks(const Value& value, const Scale& scale) {
  const Type type = value.type;
  std::vector<Value> values;
  if (is_float(type)) {
    for (const double number :
         {0.0, 1.0, -1.0, -value.as_float(), std::numeric_limits<double>::quiet_NaN()}) {
      values.push_back(Value::of_float(type, number));
    }
  } else {
    for (const std::int64_t small : {0, 1, -1}) values.push_back(Value::of_bits(type, small));
    values.push_back(Value::of_bits(type, -value.bits));
    for (const int step : {2, 3, 4, 5, 7, 8, 10, 16})
      values.push_back(Value::of_bits(type, value.bits + step));
  }
  values.push_back(scale.at(scale.first()));
  values.push_back(scale.at(scale.last()));
  return values;
}

}  // namespace

ArgumentCondition explain_scalar(Experiment& experiment) {
  constexpr std::size_t most_others = 3;
  const Scale scale(experiment.value().type);
  const std::uint64_t rank = scale.rank(experiment.value());
  std::uint64_t low = rank;
  std::uint64_t high = rank;
  if (rank >= scale.first() && rank <= scale.last()) {
    low -= unbroken_reach(experiment, rank - scale.first(), [&](auto by) { return scale.at(rank - by); });
    high += unbroken_reach(experiment, scale.last() - rank, [&](auto by) { return scale.at(rank + by); });
  }
  std::vector<Value> others = landmarks(experiment.value(), scale);
  const std::vector<bool> reproduces = experiment.each(others);

  ArgumentCondition condition{.value = experiment.value()};
  const bool unordered = rank < scale.first() || rank > scale.last();
  if ((low == scale.first() && high == scale.last()) ||
      (unordered && std::ranges::count(reproduces, false) == 0)) {
    condition.role = Role::free;
    return condition;
  }
  condition.role = low == high ? Role::fixed : Role::range;
  if (low != scale.first()) condition.lowest = scale.at(low);
  if (high != scale.last()) condition.highest = scale.at(high);
  for (std::size_t i = 0; i < others.size() && condition.also.size() < most_others; ++i) {
    const bool outside = scale.rank(others[i]) < low || scale.rank(others[i]) > high;
    if (reproduces[i] && outside && std::ranges::count(condition.also, others[i]) == 0) {
      condition.also.push_back(others[i]);
    }
  }
  return condition;
}

}  // namespace fzt::reducer

#include <algorithm>
#include <set>

#include "fzt/reduce/sum_rule_internal.h"

namespace fzt::reducer {
namespace {

void add_sum_rules(ByteView region, const Sum& sum, std::size_t head, std::vector<SumRule>& rules) {
  const auto match = [&](std::uint32_t value, SumRule rule) {
    const std::size_t at = rule.offset.value_or(region.size() - rule.tail);
    for (const Notation::Coding coding : {Notation::little, Notation::big}) {
      rule.notation = {coding, sum.width};
      const std::optional<Number> stored = read_number(region, {at, region.size()}, rule.notation);
      // Zeros sum to zero in too many ways.
      if (stored && stored->value == value && (value != 0 || sum.width == 1)) return rules.push_back(rule);
    }
  };
  // An end mark may follow the sum.
  for (std::size_t tail = sum.width; tail <= sum.width + 2U && head + tail < region.size(); ++tail)
    match(sum.of(region.substr(head, region.size() - head - tail)), {&sum, {}, head, tail});
  const std::uint32_t of_rest = sum.of(region.substr(head));
  for (std::size_t at = 0; at + sum.width <= head; ++at) match(of_rest, {&sum, {}, head, 0, at});
  if (sum.width > 1 && head + sum.width <= region.size())
    match(sum.of(Bytes(region).replace(head, sum.width, sum.width, '\0')), {&sum, {}, 0, 0, head});
}

}  // namespace

std::optional<Field> SumRule::field_in(ByteView bytes, Span region) const {
  if (head + tail >= region.size()) return std::nullopt;
  const Span covers{region.begin + head, region.end - tail};
  const std::optional<Number> stored =
      read_number(bytes, {offset ? region.begin + *offset : covers.end, region.end}, notation);
  if (!stored) return std::nullopt;
  Bytes summed(covers.of(bytes));
  if (covers.contains(stored->at))
    summed.replace(stored->at.begin - covers.begin, sum->width, sum->width, '\0');
  if (sum->of(summed) != stored->value) return std::nullopt;
  return Field{.kind = Field::checksum, .number = *stored, .covers = covers, .sum = sum};
}

std::vector<SumRule> fitting_sum_rules(ByteView bytes, Span region) {
  constexpr std::size_t most_steps = 1 << 18;
  if (region.size() > 4 * most_steps) return {};
  const std::size_t heads =
      std::min(std::clamp<std::size_t>(most_steps / (region.size() + 1), 5, 25), region.size() / 2);
  std::vector<SumRule> rules;
  for (const Sum& sum : lesser_sums()) {
    for (std::size_t head = 0; head < heads; ++head) add_sum_rules(region.of(bytes), sum, head, rules);
  }
  return rules;
}

std::optional<SumRule> common_sum_rule(ByteView bytes, const std::vector<Span>& regions) {
  constexpr std::size_t convincing_bytes = 3;
  if (regions.empty()) return std::nullopt;
  for (const SumRule& rule : fitting_sum_rules(bytes, regions.front())) {
    std::set<std::uint64_t> values;
    const auto fits = [&](Span region) {
      const std::optional<Field> field = rule.field_in(bytes, region);
      if (field) values.insert(field->number.value);
      return field.has_value();
    };
    if (std::ranges::all_of(regions, fits) && values.size() * rule.sum->width >= convincing_bytes)
      return rule;
  }
  return std::nullopt;
}

}  // namespace fzt::reducer

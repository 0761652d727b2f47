#include <algorithm>
#include <span>

#include "fzt/reduce/reading_internal.h"

namespace fzt::reducer {
namespace {

/// A number beside a chain that seems to measure it.
struct Measure {
  Field field;
  std::size_t records_per_item = 1;
  Evidence evidence = 0;
};

constexpr Evidence kLeastForMeasure = bits(-4);
constexpr std::size_t kMostMeasures = 3;

/// What speaks for a number that has just the value expected of it.
Evidence coincidence(const Noise& noise, const Number& number) {
  return bits_to_pick(number.value + 4) + std::clamp(noise.of_number(number) / 2, bits(-1), bits(6));
}

std::size_t distance_from(const Number& number, Span chain) {
  return number.at.end <= chain.begin ? chain.begin - number.at.end : number.at.begin - chain.end + 2;
}

std::optional<Measure> as_length(const Noise& noise, const Number& number, Span region, Span chain) {
  constexpr std::size_t leeway = 12;
  std::optional<Measure> best;
  if (number.value == 0 || number.value > region.end + leeway) return best;
  for (const std::size_t end : {chain.end, region.end}) {
    const std::size_t begin = end - number.value;
    if (begin + leeway < region.begin || begin + leeway > chain.begin + leeway + 4) continue;
    const bool natural =
        begin == number.at.end || begin == number.at.begin || begin == region.begin || begin == chain.begin;
    const Evidence evidence = coincidence(noise, number) - (natural ? bits(2) : bits(6));
    const Span covers = number.at.end <= chain.begin ? Span{number.at.end, end} : chain;
    if (!best || evidence > best->evidence) best = {{Field::length, number, covers}, 1, evidence};
  }
  return best;
}

std::optional<Measure> as_count(const Noise& noise, const Number& number, Span region, const Chain& chain) {
  const std::size_t records = chain.records.size();
  const Span span = chain.span();
  if (number.value == 0 || number.value > region.size()) return std::nullopt;
  const std::size_t distance = distance_from(number, span);
  Measure measure{{Field::count, number, span}, 1, coincidence(noise, number)};
  if (records == 2 * number.value || records == 3 * number.value) {
    measure.records_per_item = records / number.value;
    measure.evidence -= bits(2);
  } else if (records != number.value) {
    // The chain may stop short of the last item, or run on past it.
    if (distance > (number.notation.is_text() ? 2 : 0) || number.value < 2) return std::nullopt;
    measure.evidence = std::min(noise.of_number(number) / 8, bits(2)) - bits(3);
  }
  measure.field.edges = {span.begin};
  for (std::size_t item = 1; item <= number.value && item * measure.records_per_item <= records; ++item) {
    measure.field.edges.push_back(chain.records[item * measure.records_per_item - 1].whole.end);
  }
  return measure;
}

/// The best few that do not overlap.
std::vector<Measure> find_measures(const Noise& noise, Span region, const Chain& chain) {
  constexpr std::size_t reach = 48;
  const Span span = chain.span();
  std::vector<Measure> found;
  const auto search = [&](Span within, Evidence cost) {
    for (std::size_t at = within.begin; at < within.end; ++at) {
      if (at == within.begin + reach && within.end > at + reach) at = within.end - reach;
      for (const Notation notation : kNotations) {
        const std::optional<Number> number = read_number(noise.bytes(), {at, within.end}, notation);
        if (!number) continue;
        for (auto measure :
             {as_length(noise, *number, region, span), as_count(noise, *number, region, chain)}) {
          if (!measure) continue;
          // The more places there were to look, the less a match means.
          measure->evidence -=
              cost + bits_to_pick(distance_from(*number, span) + 1) * (notation.width > 1 ? 2 : 3) / 2 +
              bits_to_pick(within.size()) / 4;
          if (measure->evidence >= kLeastForMeasure) found.push_back(std::move(*measure));
        }
      }
    }
  };
  search({region.begin, span.begin}, 0);
  search({span.end, std::min(region.end, span.end + 16)}, bits(4));
  std::ranges::stable_sort(found, std::greater{}, &Measure::evidence);
  std::vector<Measure> chosen;
  for (Measure& measure : found) {
    const auto clashes = [&](const Measure& other) {
      return other.field.number.at.overlaps(measure.field.number.at);
    };
    if (chosen.size() < kMostMeasures && std::ranges::none_of(chosen, clashes)) {
      chosen.push_back(std::move(measure));
    }
  }
  return chosen;
}

}  // namespace

std::vector<Reading> find_readings(const Noise& noise, Span region, const std::vector<Framing>& known,
                                   Effort effort) {
  const Evidence least = effort == Effort::quick ? bits(5) : bits(-7);
  std::vector<Reading> readings;
  for (Chain& found : find_chains(noise, region, known, effort)) {
    const auto chain = std::make_shared<const Chain>(std::move(found));
    const std::vector<Measure> measures = find_measures(noise, region, *chain);
    const std::size_t first = readings.size();
    for (unsigned subset = 0; subset < 1U << measures.size(); ++subset) {
      Reading reading{chain, {}, 1, chain->evidence};
      for (std::size_t i = 0; i < measures.size(); ++i) {
        if ((subset >> i & 1) == 0) continue;
        add_field(reading.measures, measures[i].field);
        reading.records_per_item = std::max(reading.records_per_item, measures[i].records_per_item);
        reading.evidence += measures[i].evidence;
      }
      if (reading.evidence >= least) readings.push_back(std::move(reading));
    }
    // Other chains must have their turn.
    std::ranges::stable_sort(std::span(readings).subspan(first), std::greater{}, &Reading::evidence);
    readings.resize(std::min(readings.size(), first + (effort == Effort::quick ? 2 : 4)));
  }
  std::ranges::stable_sort(readings, std::greater{}, &Reading::evidence);
  return readings;
}

Span without_trailing_checksum(Span span, const Fields& checksums) {
  for (const Field& checksum : checksums) {
    if (checksum.number.at.end == span.end && span.contains(checksum.number.at)) {
      span.end = checksum.number.at.begin;
    }
  }
  return span;
}

}  // namespace fzt::reducer

#include <algorithm>

#include "fzt/reduce/checksum_internal.h"
#include "fzt/reduce/experiment_internal.h"
#include "fzt/reduce/reading_internal.h"
#include "fzt/reduce/sum_rule_internal.h"
#include "fzt/reduce/suspect_internal.h"

namespace fzt::reducer {
namespace {

constexpr std::size_t kReadingsToTry = 6;
constexpr std::size_t kRegionsForLesserSums = 8;

/// A reading's records at all depths.
std::vector<Record> all_records(const Noise& noise, const Chain& chain) {
  std::vector<Record> records;
  for (const Record& record : chain.records) {
    if (!record.is_sized() || records.size() > 4096) continue;
    records.push_back(record);
    if (chain.scattered) continue;
    const std::vector<Record> inside = descendant_records(noise, record, chain.framing);
    std::ranges::copy_if(inside, std::back_inserter(records), &Record::is_sized);
  }
  return records;
}

class LengthConfirmer {
 public:
  LengthConfirmer(Experiment& experiment, const std::vector<bool>& matters, Fields& confirmed)
      : experiment_(experiment), bytes_(experiment.bytes()), matters_(matters), confirmed_(confirmed) {}

  void try_reading(const Noise& noise, const Reading& reading) {
    const Chain& chain = *reading.chain;
    std::vector<Record> records = all_records(noise, chain);
    Fields supposed = reading.measures;
    for (const Record& record : records) supposed.push_back(length_field(record, chain.framing));
    // Inner records first: growing one confirms every length around it too.
    std::ranges::reverse(records);
    for (const Record& record : records) {
      if (!is_open(record.length)) continue;
      const Span body = without_trailing_checksum(record.body, confirmed_);
      const std::size_t uncounted = body.size() - std::min<std::size_t>(body.size(), record.length.value);
      for (const std::size_t trailer : {std::size_t{0}, uncounted / 2, uncounted}) {
        if (try_growth(insertion(body.end - trailer, Bytes(chain.framing.align, '0')), supposed)) break;
      }
    }
    for (const Field& measure : reading.measures) {
      if (!is_open(measure.number) || (measure.kind == Field::count && measure.edges.size() < 2)) continue;
      const Span item = measure.kind == Field::count ? Span{measure.edges.rbegin()[1], measure.edges.back()}
                                                     : chain.records.back().whole;
      try_growth({item, Bytes(item.of(bytes_)).append(item.of(bytes_))}, reading.measures);
    }
  }

  void try_suspect(const Suspects& suspects, const Number& number) {
    constexpr std::size_t largest_item = 16;
    const auto grow = [&](Span covers, std::size_t unit) {
      const Field field{Field::length, number, covers, unit};
      const Bytes item(Span{covers.end - unit, covers.end}.of(bytes_));
      for (Fields& supposed : suspects.enclosing(field, covers, confirmed_)) {
        supposed.push_back(field);
        if (is_open(number)) try_growth(insertion(covers.end, item), supposed);
      }
    };
    for (const Span payload : payloads_of(number, bytes_.size())) grow(payload, 1);
    for (std::size_t unit = 2; unit <= largest_item && number.at.end + number.value * unit <= bytes_.size();
         ++unit) {
      grow({number.at.end, number.at.end + number.value * unit}, unit);
    }
  }

  /// A minimized input is full of records that have been emptied.
  void try_zero(const Number& number) {
    try_growth(insertion(number.at.end, "0"), {{Field::length, number, {number.at.end, number.at.end}}});
  }

  /// All its bytes matter, and it is not yet explained.
  bool is_open(const Number& number) const {
    const auto clashes = [&](const Field& field) { return field.number.at.overlaps(number.at); };
    for (std::size_t at = number.at.begin; at < number.at.end; ++at) {
      if (!matters_[at]) return false;
    }
    return tries_left_ > 0 && std::ranges::none_of(confirmed_, clashes);
  }

 private:
  /// Inserts bytes or doubles an item, raising each supposed field around it. If that reproduces, those
  /// fields are real, unless they could have been raised anyway.
  bool try_growth(const Splice& growth, const Fields& supposed) {
    if (tries_left_ > 0) --tries_left_;
    Fields raised;
    Fields all = confirmed_;
    Edit edit{growth};
    for (const Field& field : supposed) {
      if (!field.covers.contains(growth.span) || (field.kind == Field::count && growth.span.empty()))
        continue;
      if (!is_open(field.number)) continue;
      raised.push_back(field);
      add_field(all, field);
      if (field.kind == Field::count) edit.push_back(raise(field.number));
    }
    if (raised.empty() || !experiment_.reproduces(edit, all)) return false;
    for (const Field& field : raised) {
      if (!experiment_.reproduces(
              {raise(field.number, field.kind == Field::count
                                       ? 1
                                       : (growth.with.size() - growth.span.size()) / field.unit)},
              confirmed_)) {
        add_field(confirmed_, field);
      }
    }
    return true;
  }

  Splice raise(const Number& number, std::uint64_t by = 1) const {
    return {number.at,
            rewrite_number(bytes_, number, number.value + by).value_or(Bytes(number.at.of(bytes_)))};
  }

  Experiment& experiment_;
  ByteView bytes_;
  const std::vector<bool>& matters_;
  Fields& confirmed_;
  std::size_t tries_left_ = 1000;
};

/// A short sum fits by chance, so it is real only if some byte can change with its repair, and not without.
void confirm_lesser_sum(Experiment& experiment, Span region, Fields& confirmed) {
  constexpr std::size_t probes = 4;
  const ByteView bytes = experiment.bytes();
  const auto flip = [&](std::size_t at) {
    return Edit{{{at, at + 1}, Bytes(1, static_cast<char>(bytes[at] ^ 1))}};
  };
  for (const SumRule& rule : fitting_sum_rules(bytes, region)) {
    const std::optional<Field> sum = rule.field_in(bytes, region);
    if (!sum || experiment.reproduces(flip(sum->number.at.begin), confirmed)) continue;
    Fields with_sum = confirmed;
    add_field(with_sum, *sum);
    for (std::size_t probe = 0; probe < probes; ++probe) {
      const std::size_t at = sum->covers.end - 1 - sum->covers.size() * probe / probes;
      if (sum->number.at.contains({at, at + 1}) || !experiment.reproduces(flip(at), with_sum)) continue;
      if (!experiment.reproduces(flip(at), confirmed)) confirmed = std::move(with_sum);
      return;
    }
  }
}

std::vector<Reading> likeliest_readings(const Noise& noise, const Fields& checksums) {
  const Span all{0, noise.bytes().size()};
  Fields outermost = checksums;
  std::erase_if(outermost,
                [&](const Field& checksum) { return checksum.covers.size() < all.size() * 3 / 4; });
  std::vector<Reading> readings =
      find_readings(noise, without_trailing_checksum(all, outermost), {}, Effort::thorough);
  readings.resize(std::min(readings.size(), kReadingsToTry));
  return readings;
}

}  // namespace

Fields confirm_checksums(Experiment& experiment) {
  const ByteView bytes = experiment.bytes();
  Fields found = checksums_within(bytes);
  std::vector<Span> regions{{0, bytes.size()}};
  const auto search = [&](Span span) {
    for (const Field& checksum : checksums_around(bytes, span)) add_field(found, checksum);
  };
  search(regions[0]);
  const Noise noise(bytes);
  if (const std::vector<Reading> readings = likeliest_readings(noise, found); !readings.empty()) {
    for (const Record& record : all_records(noise, *readings[0].chain))
      search(regions.emplace_back(Span{record.whole.begin, record.body.end}));
  }
  regions.resize(std::min(regions.size(), kRegionsForLesserSums));
  const std::vector<bool> ignored = experiment.each(found.size(), found, [&](std::size_t index) {
    const std::size_t at = found[index].number.at.begin;
    return Edit{{{at, at + 1}, Bytes(1, static_cast<char>(~bytes[at]))}};
  });
  Fields checked;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!ignored[i]) checked.push_back(found[i]);
  }
  if (checked.empty()) {
    for (const Span region : regions) confirm_lesser_sum(experiment, region, checked);
  }
  return checked;
}

void confirm_lengths(Experiment& experiment, const std::vector<bool>& matters, Fields& fields) {
  const Noise noise(experiment.bytes());
  LengthConfirmer confirmer(experiment, matters, fields);
  for (const Reading& reading : likeliest_readings(noise, fields)) confirmer.try_reading(noise, reading);
  const Suspects suspects(experiment.bytes());
  std::vector<Number> numbers = suspects.strong();
  std::ranges::stable_sort(numbers, std::greater{}, [](const Number& number) { return number.at.size(); });
  numbers.insert(numbers.end(), suspects.weak().begin(), suspects.weak().end());
  for (const Number& number : numbers) {
    if (confirmer.is_open(number)) confirmer.try_suspect(suspects, number);
  }
  const ByteView bytes = experiment.bytes();
  for (const Notation notation : std::initializer_list<Notation>{{Notation::little, 4},
                                                                 {Notation::big, 4},
                                                                 {Notation::little, 2},
                                                                 {Notation::big, 2},
                                                                 {Notation::little, 1}}) {
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      const std::optional<Number> number =
          matters[at] ? read_number(bytes, {at, bytes.size()}, notation) : std::nullopt;
      if (number && number->value == 0 && confirmer.is_open(*number)) confirmer.try_zero(*number);
    }
  }
}

}  // namespace fzt::reducer

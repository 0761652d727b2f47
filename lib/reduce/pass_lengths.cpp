#include <algorithm>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/checksum_internal.h"
#include "fzt/reduce/outline_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/reading_internal.h"
#include "fzt/reduce/search_internal.h"
#include "fzt/reduce/suspect_internal.h"

namespace fzt::reducer {
namespace {

/// A cut that would show a number to be a length.
struct Probe {
  Field field;
  Span cut;
};

/// Cuts for a number that counts bytes: all of them, or one from the middle or from either end.
std::vector<Probe> byte_probes(const Number& number, std::size_t size) {
  std::vector<Probe> probes;
  for (const Span payload : payloads_of(number, size)) {
    const Field field{Field::length, number, payload};
    const std::size_t middle = payload.begin + payload.size() / 2;
    for (const Span span : {payload, Span{middle, middle + 1}, Span{payload.end - 1, payload.end},
                            Span{payload.begin, payload.begin + 1}}) {
      probes.push_back({field, span});
    }
  }
  return probes;
}

/// Cuts for a number that is the position of something, or counts the bytes before it.
std::vector<Probe> offset_probes(const Number& number, std::size_t /*size*/) {
  std::vector<Probe> probes;
  const auto add = [&](Span covers) {
    for (const std::size_t at : {covers.end - 1, covers.begin + covers.size() / 2}) {
      probes.push_back({{Field::length, number, covers}, {at, at + 1}});
    }
  };
  if (number.notation.is_text() || number.value < 8) return probes;
  add({0, number.value});
  if (number.value <= number.at.begin) add({number.at.begin - number.value, number.at.begin});
  return probes;
}

/// Cuts for a number in the low bits of a tag, which counts bytes or items that have been emptied.
std::vector<Probe> packed_probes(const Number& number, std::size_t size) {
  std::vector<Probe> probes;
  for (std::size_t unit = 1; unit <= 2 && number.at.end + number.value * unit <= size; ++unit) {
    const Field field{Field::length, number, {number.at.end, number.at.end + number.value * unit}, unit};
    if (unit == 1) probes.push_back({field, field.covers});
    probes.push_back({field, {field.covers.begin, field.covers.begin + unit}});
    if (size <= 128)
      probes.push_back({{Field::length, number, {number.at.end + (size - number.at.end) % unit, size}, unit},
                        {size - unit, size}});
  }
  return probes;
}

std::vector<Number> packed_numbers(ByteView bytes) {
  std::vector<Number> numbers;
  for (std::size_t at = 0; at < std::min<std::size_t>(bytes.size(), 1 << 15); ++at) {
    for (const Notation::Coding coding : {Notation::low5, Notation::low4}) {
      const std::optional<Number> number = read_number(bytes, {at, bytes.size()}, {coding});
      if (number && number->value > 0) numbers.push_back(*number);
      if ((bytes[at] & 0x10) == 0) break;
    }
  }
  return numbers;
}

/// Cuts for a number that counts items: the first or the last, or the last bytes of all, which is where the
/// last item is if they differ in size.
std::vector<Probe> item_probes(const Number& number, std::size_t size) {
  constexpr std::size_t largest_item = 32;
  std::vector<Probe> probes;
  const std::size_t begin = number.at.end;
  // In text, delimiters come before the first item and after the last.
  if (number.notation.is_text() && number.value > 1) {
    for (std::size_t unit = 2; unit <= largest_item && begin + 2 + unit < size; ++unit) {
      for (const std::size_t at : {begin + 1, begin + 2, size - 1 - unit}) {
        probes.push_back({{Field::length, number, {at, at + unit}, unit}, {at, at + unit}});
      }
    }
  }
  for (std::size_t unit = 1; unit <= largest_item && number.value * unit <= size - begin; ++unit) {
    const std::size_t end = begin + number.value * unit;
    probes.push_back({{Field::length, number, {begin, end}, unit}, {end - unit, end}});
    if (number.value == 1) continue;
    probes.push_back({{Field::length, number, {begin, end}, unit}, {begin, begin + unit}});
    probes.push_back(
        {{Field::length, number, {begin + (size - begin) % unit, size}, unit}, {size - unit, size}});
  }
  return probes;
}

/// Cuts for a number that counts equal items which fill `region`, but for a short header or trailer.
std::vector<Probe> array_probes(const Number& number, Span region) {
  constexpr std::size_t most_spare = 24;
  std::vector<Probe> probes;
  const std::size_t room = region.end - number.at.end;

  for (std::size_t unit = room / number.value; unit > 0 && probes.size() < 8; --unit) {
    const std::size_t size = unit * number.value;
    if (room - size > most_spare) break;
    const Span early{number.at.end, number.at.end + size};
    const Span late{region.end - size, region.end};
    probes.push_back({{Field::length, number, early, unit}, {early.end - unit, early.end}});
    probes.push_back({{Field::length, number, late, unit}, {late.begin, late.begin + unit}});
  }
  return probes;
}

void try_probes(Draft& draft, const Suspects& suspects, const std::vector<Probe>& probes) {
  std::vector<Proposal> proposals;
  std::vector<const Probe*> origins;
  for (const Probe& probe : probes) {
    if (!draft.intact(probe.cut)) continue;
    for (Fields& fields : suspects.enclosing(probe.field, probe.cut, draft.knowledge().fields)) {
      fields.push_back(probe.field);
      proposals.emplace_back(cut(probe.cut), std::move(fields));
      origins.push_back(&probe);
    }
  }
  const auto found = draft.first(proposals.size(), [&](std::size_t index) { return proposals[index]; });
  if (!found) return;
  draft.knowledge().doubtful = true;
  const Field& field = origins[*found]->field;
  if (field.covers != origins[*found]->cut) thin_bytes(draft, field.covers, 32, field.unit);
}

}  // namespace

void reduce_arrays(Draft& draft) {
  constexpr std::size_t longest_header = 48;
  if (is_mostly_text(draft.bytes())) return;
  const Suspects suspects(draft.bytes());
  std::vector<Span> regions{without_trailing_checksum(draft.all(), draft.knowledge().fields)};
  for (const Field& field : draft.knowledge().fields) {
    if (field.kind == Field::length && regions.size() < 32) regions.push_back(field.covers);
  }
  for (const Span region : regions) {
    draft.set_patience(100);
    for (const std::vector<Number>* numbers : {&suspects.strong(), &suspects.weak()}) {
      for (const Number& number : *numbers) {
        if (number.at.begin >= region.begin + longest_header || region.size() < longest_header) break;
        if (number.value < 3 || !region.contains(number.at)) continue;
        try_probes(draft, suspects, array_probes(number, region));
        if (draft.accepted() > 0) return;
      }
    }
  }
}

void reduce_lone_lengths(Draft& draft) {
  Fields& known = draft.knowledge().fields;
  for (const Field& checksum : checksums_within(draft.bytes())) add_field(known, checksum);
  const Suspects suspects(draft.bytes());
  const auto sweep = [&](const std::vector<Number>& numbers, const auto& probes_for) {
    draft.set_patience(600);
    for (const Number& number : numbers) {
      if (draft.patience() == 0) break;
      const auto is_this = [&](const Field& field) { return field.number.at.overlaps(number.at); };
      if (!draft.intact(number.at) || std::ranges::any_of(known, is_this)) continue;
      try_probes(draft, suspects, probes_for(number, draft.bytes().size()));
    }
  };
  // An input is parsed from the front, so after each cut the next real length is not far off.
  sweep(suspects.strong(), byte_probes);
  sweep(suspects.weak(), byte_probes);
  if (draft.accepted() > 0) return;
  sweep(suspects.strong(), offset_probes);
  // Any byte could hold a few bits of length, so this is for binary formats that have shown nothing else.
  const bool explained = !draft.knowledge().doubtful && !known.empty();
  if (draft.accepted() > 0) return;
  if (!explained && !is_all_text(draft.bytes())) sweep(packed_numbers(draft.bytes()), packed_probes);
  if (draft.accepted() > 0) return;
  sweep(suspects.strong(), item_probes);
  sweep(suspects.weak(), item_probes);
}

}  // namespace fzt::reducer

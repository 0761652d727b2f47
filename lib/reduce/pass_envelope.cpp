// What a header or a trailer says of the whole input.

#include <algorithm>
#include <bit>
#include <utility>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/sum_rule_internal.h"

namespace fzt::reducer {
namespace {

struct Total {
  Field length;
  std::size_t oddity;
};

/// The wide numbers in a header that give the size of the rest, less any trailer. The likeliest come first.
std::vector<Total> totals_in_header(ByteView bytes) {
  constexpr std::size_t longest_header = 64;
  std::vector<Total> totals;
  for (const Notation notation : kNotations) {
    for (std::size_t at = 0; at < std::min(longest_header, bytes.size()) && !notation.is_text(); ++at) {
      const std::optional<Number> number = read_number(bytes, {at, bytes.size()}, notation);
      if (!number || number->at.size() < 2 || number->value < 8 || number->value > bytes.size()) continue;
      const std::size_t after = number->at.end;
      for (const std::size_t from : {after, at, std::size_t{0}}) {
        const std::size_t end = from + number->value;
        const std::size_t trailer = bytes.size() - end;
        if (end <= after || trailer > 8 || std::popcount(trailer) > 1) continue;
        // Two or three bytes fit one of the rarer forms by chance too often.
        if (after - at < 4 && (trailer == 8 || (trailer > 0 && from != after))) continue;
        // What it leaves out may be the rest of the header. If it is a trailer, no cut there works anyway.
        totals.push_back({{Field::length, *number, {after, bytes.size()}},
                          (from == after ? 0U : 2U) + (trailer == 0 ? 0U : 1U)});
      }
    }
  }
  std::ranges::stable_sort(totals, {}, &Total::oddity);
  return totals;
}

/// Digits that give the size of all that follows their line, or a later blank line.
void add_body_sizes(ByteView bytes, std::vector<Total>& totals) {
  constexpr std::size_t longest_header = 4096;
  for (std::size_t at = 0; at < std::min(longest_header, bytes.size()); ++at) {
    const std::optional<Number> number = read_number(bytes, {at, bytes.size()}, {Notation::decimal});
    if (!number) continue;
    at = number->at.end;
    if (number->value < 10 || number->value >= bytes.size() - at) continue;
    const std::size_t body = bytes.size() - number->value;
    const ByteView header = bytes.substr(0, body);
    if (body == at + 1 + (bytes[at] == '\r' ? 1 : 0) ? header.ends_with('\n')
                                                     : header.ends_with("\n\n") || header.ends_with("\n\r\n"))
      totals.push_back({{Field::length, *number, {body, bytes.size()}}, 0});
  }
}

/// Likely to be payload, and able to become plainer.
bool is_probe_byte(ByteView bytes, std::size_t at) {
  return is_word(bytes[at]) ? bytes[at] != '0' && bytes[at] != 'a'
                            : static_cast<std::uint8_t>(bytes[at]) >= 0x80;
}

}  // namespace

void assume_total_lengths(Draft& draft) {
  /// A smaller number has the right value by chance too often.
  constexpr std::size_t convincing_value = 128;
  const ByteView bytes = draft.bytes();
  Knowledge& knowledge = draft.knowledge();
  if (std::exchange(knowledge.size_measured, bytes.size()) == bytes.size()) return;
  const bool unexplained = std::ranges::all_of(knowledge.fields, &Field::is_checksum);
  std::vector<Total> totals = is_all_text(bytes) ? std::vector<Total>{} : totals_in_header(bytes);
  add_body_sizes(bytes, totals);
  for (const Total& total : totals) {
    const Number& number = total.length.number;
    const bool convincing = number.value >= convincing_value;
    // The high bytes of a wide number are easily taken for an empty record.
    const auto is_this = [&](const Field& field) {
      return field.number.at.overlaps(number.at) && field.number.value != 0;
    };
    const auto known = std::ranges::find_if(knowledge.fields, is_this);
    if (known == knowledge.fields.end()) {
      if (!convincing && !unexplained) continue;
      knowledge.doubtful |= !convincing || total.oddity > 0;
    } else if (!convincing || known->kind != Field::length || known->number.value != number.value ||
               known->unit != 1 || known->covers.end == bytes.size()) {
      continue;
    }
    // A known length is widened too: a lone record does not show where it ends, so its reading may stop
    // short.
    add_field(knowledge.fields, total.length);
  }
}

void find_total_checksum(Draft& draft) {
  constexpr std::size_t probes = 8;
  const ByteView bytes = draft.bytes();
  Knowledge& knowledge = draft.knowledge();
  if (knowledge.summing_known || is_all_text(bytes)) return;
  // Such a sum defeats every edit, so a short input that has taken one needs no search.
  if ((knowledge.edited && bytes.size() <= 64) || std::ranges::any_of(knowledge.fields, &Field::is_checksum))
    return;
  std::vector<Fields> guesses(1);
  for (const SumRule& rule : fitting_sum_rules(bytes, draft.all())) {
    if (const std::optional<Field> field = rule.field_in(bytes, draft.all())) guesses.push_back({*field});
  }
  if (guesses.size() == 1) return;
  // A sum is real if a byte can change with its repair, and not without.
  const auto found = draft.first(probes * guesses.size(), [&](std::size_t index) -> std::optional<Proposal> {
    std::size_t at = bytes.size() * (2 * (probes - index / guesses.size()) - 1) / (2 * probes);
    while (at < bytes.size() && !is_probe_byte(bytes, at)) ++at;
    if (at == bytes.size()) return std::nullopt;
    return Proposal({{{at, at + 1}, is_word(bytes[at]) && !is_digit(bytes[at]) ? "a" : "0"}},
                    guesses[index % guesses.size()]);
  });
  knowledge.summing_known = found.has_value();
}

}  // namespace fzt::reducer

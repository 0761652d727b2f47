#include <algorithm>
#include <bit>

#include "fzt/reduce/evidence_internal.h"

namespace fzt::reducer {
namespace {

/// Designers pick small numbers and letters for tags.
Evidence cost_of_new_tag(std::uint8_t tag) {
  if (tag < 32) return bits(6.3);
  if (tag >= 128) return bits(9.8);
  return (tag | 32) >= 'a' && (tag | 32) <= 'z' ? bits(7.2) : bits(8.2);
}

/// Inside a run of one byte, any framing fits.
bool lies_in_a_run(ByteView bytes, const Record& record) {
  const Span around{record.whole.begin - (record.whole.begin > 0 ? 1 : 0), record.body.begin};
  return around.size() > 1 && around.of(bytes).find_first_not_of(bytes[around.begin]) == ByteView::npos;
}

}  // namespace

Evidence bits_to_pick(std::uint64_t choices) {
  // A logarithm that is exact at powers of two, and straight between them.
  const int whole = std::bit_width(choices | 1) - 1;
  return whole * 16 + static_cast<Evidence>((choices << (63 - whole) >> 59) & 15);
}

Noise::Noise(ByteView bytes) : bytes_(bytes) {
  const ByteView sample = bytes.substr(0, 1 << 14);
  std::array<std::size_t, 256> counts{};
  for (const char byte : sample) ++counts[static_cast<std::uint8_t>(byte)];
  for (std::size_t byte = 0; byte < counts.size(); ++byte) {
    surprise_[byte] = bits_to_pick(2 * sample.size() + 256) - bits_to_pick(2 * counts[byte] + 1);
  }
}

Evidence Noise::of_number(const Number& number) const {
  // Digits come in runs, so only the first is news.
  if (number.notation.is_text()) {
    return surprise(number.at.begin) - (number.notation.coding == Notation::hex ? bits(4.5) : bits(3.3));
  }
  Evidence evidence = -bits_to_pick(number.value + 4) - bits(2.2);
  for (std::size_t at = number.at.begin; at < number.at.end; ++at) evidence += surprise(at);
  return evidence;
}

Tally::Tally(const Framing& framing, Evidence prior)
    : of_lengths_(-prior),
      tags_lead_(framing.lead > 0),
      tags_(framing.tags),
      distinct_tags_(framing.tags.none() ? 0 : framing.tags.count()),
      tag_bytes_(2 * distinct_tags_) {}

Evidence Tally::of_tag(const Noise& noise, std::size_t position) {
  const auto tag = static_cast<std::uint8_t>(noise.bytes()[position]);
  Evidence cost = bits_to_pick(2 * tag_bytes_ + 2);
  if (tags_[tag]) {
    cost += bits_to_pick(distinct_tags_) - bits_to_pick(2 * (tag_bytes_ - distinct_tags_) + 1);
  } else {
    cost += cost_of_new_tag(tag) - bits_to_pick(2 * distinct_tags_ + 2);
    tags_[tag] = true;
    ++distinct_tags_;
  }
  ++tag_bytes_;
  return noise.surprise(position) - cost;
}

void Tally::add(const Noise& noise, const Record& record) {
  ++records_;
  bytes_ += record.whole.size();
  if (record.is_sized()) ++sized_records_;
  if (lies_in_a_run(noise.bytes(), record)) return charge(bits(1));
  if (record.is_sized()) {
    // Any number could be the first; what counts is that it leads to another.
    const Evidence evidence = noise.of_number(record.length);
    of_lengths_ += records_ == 1 ? std::min(evidence, bits(4) + evidence / 4) : evidence;
  }
  // Digits need a delimiter, which is no tag.
  const bool delimited = record.length.notation.is_text() && !record.body.empty();
  if (delimited) {
    const char delimiter = noise.bytes()[record.body.begin];
    if (records_ > 1) of_lengths_ += delimiter == delimiter_ ? noise.surprise(record.body.begin) : bits(-4);
    delimiter_ = delimiter;
  }
  const Span tag =
      tags_lead_
          ? Span{record.whole.begin, std::min(record.length.at.begin, record.whole.begin + 4)}
          : Span{record.body.begin, std::min(record.body.end, record.body.begin + (delimited ? 0 : 1))};
  for (std::size_t at = tag.begin; at < tag.end; ++at) of_tags_ += of_tag(noise, at);
  for (std::size_t at = record.body.end; at < record.whole.end; ++at) {
    of_lengths_ += noise.bytes()[at] == 0 ? noise.surprise(at) : bits(-3);
  }
}

Evidence Tally::so_far() const {
  // A record that starts with its length may have a tag next, or none at all.
  return of_lengths_ + (tags_lead_ ? of_tags_ : std::max(of_tags_ - bits(1), 0));
}

Evidence Tally::at_end(std::size_t slack) const {
  constexpr std::size_t longest_trailer = 8;
  constexpr Evidence ruled_out = bits(-1000);
  if (sized_records_ == 0) return ruled_out;
  const Evidence open = records_ > 1 ? bits(-4) : ruled_out;
  if (slack > longest_trailer) return so_far() + open;
  const Evidence trailer = slack == 0 ? 0 : bits(3) + bits_to_pick(slack);
  return so_far() + std::max(open, bits_to_pick(bytes_ / records_) - trailer);
}

}  // namespace fzt::reducer

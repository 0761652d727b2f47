#pragma once

#include <vector>

#include "fzt/reduce/evidence_internal.h"

namespace fzt::reducer {

/// The most records in a chain, and the least evidence for one.
inline constexpr std::size_t kRecordsToFollow = 1 << 15;
inline constexpr Evidence kLeastEvidence = bits(-10);

/// Records of one framing, back to back.
struct Chain {
  Framing framing;
  std::vector<Record> records;
  Evidence evidence = 0;
  /// Unexplained bytes trail each record, so the framing cannot be used to read others.
  bool scattered = false;

  Span span() const { return {records.front().whole.begin, records.back().whole.end}; }
};

/// How hard to look, and how little evidence will do.
enum class Effort : std::uint8_t { quick, thorough };

/// The likeliest chains in `region`, best first. `known` framings have worked elsewhere in the input.
/// Only the start of the region is searched, so the time hardly depends on its size.
std::vector<Chain> find_chains(const Noise& noise, Span region, const std::vector<Framing>& known,
                               Effort effort);

/// Part of a thorough search: lengths with their payloads, among bytes that are not understood.
void add_scattered_chains(const Noise& noise, Span region, std::vector<Chain>& chains);

/// The nearest few hundred records nested in `parent`, parents before their children.
std::vector<Record> descendant_records(const Noise& noise, const Record& parent, const Framing& framing);

/// The records of the same framing that fill the body of `parent`, if any do.
std::vector<Record> nested_records(const Noise& noise, const Record& parent, const Framing& framing);

}  // namespace fzt::reducer

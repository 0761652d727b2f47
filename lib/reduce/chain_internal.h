#pragma once

#include <vector>

#include "fzt/reduce/evidence_internal.h"

namespace fzt::reducer {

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

/// The nearest few hundred records nested in `parent`, parents before their children.
std::vector<Record> descendant_records(const Noise& noise, const Record& parent, const Framing& framing);

/// The records of the same framing that fill the body of `parent`, if any do.
std::vector<Record> nested_records(const Noise& noise, const Record& parent, const Framing& framing);

}  // namespace fzt::reducer

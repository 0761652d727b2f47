#pragma once

#include <memory>
#include <vector>

#include "fzt/reduce/chain_internal.h"

namespace fzt::reducer {

/// A whole guess at a region: a chain, and the lengths and counts around it that measure it.
struct Reading {
  std::shared_ptr<const Chain> chain;
  Fields measures;
  /// How many records make one counted item, as a key and a value do.
  std::size_t records_per_item = 1;
  Evidence evidence = 0;
};

/// The readings of `region` that are worth a test, best first.
std::vector<Reading> find_readings(const Noise& noise, Span region, const std::vector<Framing>& known,
                                   Effort effort);

/// `span` less a checksum at its very end.
Span without_trailing_checksum(Span span, const Fields& checksums);

}  // namespace fzt::reducer

#include <algorithm>

#include "fzt/reduce/chain_internal.h"

namespace fzt::reducer {
namespace {

/// `after` follows a length in digits.
Chain scattered_chain(const Noise& noise, Span region, Notation notation, ByteView after) {
  const ByteView bytes = noise.bytes();
  Chain chain{{notation, 0, static_cast<std::int8_t>(after.size())}, {}, bits(-12), true};
  for (std::size_t at = region.begin; at < region.end && chain.records.size() < kRecordsToFollow;) {
    std::optional<Record> record = read_record(bytes, {at, region.end}, chain.framing);
    const Evidence evidence = record ? noise.of_number(record->length) : 0;
    if (!record || !record->body.of(bytes).starts_with(after) ||
        (after.empty() && (evidence < bits(3) || record->length.value == 0))) {
      ++at;
      continue;
    }
    if (!chain.records.empty()) chain.records.back().whole.end = at;
    chain.records.push_back(*record);
    chain.evidence += after.empty() ? evidence / 4 : bits(3);
    at = record->whole.end;
  }
  return chain;
}

}  // namespace

void add_scattered_chains(const Noise& noise, Span region, std::vector<Chain>& chains) {
  region.end = std::min(region.end, region.begin + (1 << 20));
  const auto add = [&](Notation notation, ByteView after) {
    Chain chain = scattered_chain(noise, region, notation, after);
    if (chain.records.size() >= 3 && chain.evidence >= kLeastEvidence) chains.push_back(std::move(chain));
  };
  for (const Notation notation : kNotations) {
    if (notation.width == 2 || notation.width == 4) add(notation, "");
  }
  for (const ByteView after : {":", ":\"", "\r\n"}) add({Notation::decimal}, after);
}

}  // namespace fzt::reducer

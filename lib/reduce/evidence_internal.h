#pragma once

#include <array>
#include <bitset>

#include "fzt/reduce/framing_internal.h"

/// Guesses at structure are ranked by evidence, in bits: how much likelier the bytes are if the guess is
/// right than if they are noise, less the bits it takes to state the guess. A wrong ranking costs runs, never
/// correctness, since the oracle has the last word.
namespace fzt::reducer {

/// Evidence in sixteenths of a bit. Integers, so that rankings are the same on every machine.
using Evidence = int;
constexpr Evidence bits(double count) { return static_cast<Evidence>(count * 16); }

/// The bits needed to pick one of `choices`.
Evidence bits_to_pick(std::uint64_t choices);

/// An input taken as noise with its own byte frequencies.
class Noise {
 public:
  explicit Noise(ByteView bytes);

  ByteView bytes() const { return bytes_; }
  Evidence surprise(std::size_t position) const {
    return surprise_[static_cast<std::uint8_t>(bytes_[position])];
  }
  /// That these bytes are a small number, such as a length.
  Evidence of_number(const Number& number) const;

 private:
  ByteView bytes_;
  std::array<Evidence, 256> surprise_{};
};

/// The evidence for a run of records, gathered one at a time: lengths are small, tags recur, padding is
/// zero, and the last record ends where its container does.
class Tally {
 public:
  Tally(const Framing& framing, Evidence prior);

  void add(const Noise& noise, const Record& record);
  void charge(Evidence cost) { of_lengths_ -= cost; }

  Evidence so_far() const;
  /// If the run stops here, in a container that ends `slack` bytes later.
  Evidence at_end(std::size_t slack) const;
  /// Too poor to follow further.
  bool hopeless() const { return so_far() < bits(-22); }

  std::size_t records() const { return records_; }
  const std::bitset<256>& tags() const { return tags_; }

 private:
  Evidence of_tag(const Noise& noise, std::size_t position);

  Evidence of_lengths_;
  Evidence of_tags_ = 0;
  bool tags_lead_;
  char delimiter_ = 0;
  std::bitset<256> tags_;
  std::size_t distinct_tags_;
  std::size_t tag_bytes_;
  std::size_t records_ = 0;
  std::size_t sized_records_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace fzt::reducer

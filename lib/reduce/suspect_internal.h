#pragma once

#include <vector>

#include "fzt/reduce/field_internal.h"

namespace fzt::reducer {

/// What a number would count, if it were the length of what follows it in an input of `size` bytes.
std::vector<Span> payloads_of(const Number& number, std::size_t size);

/// The numbers near the start of an input that are small enough to be lengths, with no chain to vouch for
/// them. Both lists are in order of position.
class Suspects {
 public:
  explicit Suspects(ByteView bytes);

  /// Digits, and numbers of several bytes.
  const std::vector<Number>& strong() const { return strong_; }
  /// Single bytes and varints.
  const std::vector<Number>& weak() const { return weak_; }

  /// Guesses at which other lengths must change when `inner` does because of an edit at `span`, besides the
  /// `known` ones. The first guess is none.
  std::vector<Fields> enclosing(const Field& inner, Span span, const Fields& known) const;

 private:
  std::size_t size_;
  std::vector<Number> strong_;
  std::vector<Number> weak_;
};

}  // namespace fzt::reducer

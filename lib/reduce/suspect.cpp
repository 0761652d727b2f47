#include <algorithm>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/suspect_internal.h"

namespace fzt::reducer {

std::vector<Span> payloads_of(const Number& number, std::size_t size) {
  std::vector<Span> payloads;
  const auto add = [&](std::size_t begin, std::size_t end) {
    if (begin < end && end <= size) payloads.push_back({begin, end});
  };
  const std::size_t after = number.at.end;
  if (number.notation.is_text()) {
    for (const std::size_t delimiter : {1, 2}) add(after + delimiter, after + delimiter + number.value);
  } else {
    add(after, std::min(size, after + number.value));
  }
  // A length in a header may count a payload that comes after the rest of the header.
  if (number.value < size - after && !number.notation.is_narrow()) add(size - number.value, size);
  return payloads;
}

Suspects::Suspects(ByteView bytes) : size_(bytes.size()) {
  constexpr std::size_t reach = 1 << 15;
  for (std::size_t at = 0; at < std::min(size_, reach); ++at) {
    for (const Notation notation : kNotations) {
      if (notation.width == 3 || notation.coding == Notation::hex) continue;
      const std::optional<Number> number = read_number(bytes, {at, size_}, notation);
      if (!number || number->value == 0 || number->value > size_) continue;
      if (notation.is_text() && at > 0 && is_digit(bytes[at - 1])) continue;
      if (!notation.is_narrow()) {
        strong_.push_back(*number);
      } else if ((notation.width == 1 || number->at.size() > 1) && number->value <= size_ - at) {
        weak_.push_back(*number);
      }
    }
  }
}

std::vector<Fields> Suspects::enclosing(const Field& inner, Span span, const Fields& known) const {
  constexpr std::size_t leeway = 16;
  constexpr std::size_t most = 12;
  Fields to_the_end;
  Fields around;
  const auto add = [&](Fields& fields, const Number& number, std::size_t end) {
    const auto clashes = [&](const Field& other) { return other.number.at.overlaps(number.at); };
    if (fields.size() < most && std::ranges::none_of(fields, clashes) &&
        std::ranges::none_of(known, clashes)) {
      fields.push_back({Field::length, number, {number.at.end, end}});
    }
  };
  for (const std::vector<Number>* numbers : {&strong_, &weak_}) {
    for (const Number& number : *numbers) {
      if (number.at.end > inner.number.at.begin) break;
      const std::size_t end = number.at.end + number.value;
      const bool strong = numbers == &strong_ && !number.notation.is_text();
      const bool total = end == size_ || number.value == size_ ||
                         (strong && number.value > 2 * leeway && end + leeway >= size_);
      if (total) add(to_the_end, number, size_);
      if (total || (strong && end >= span.end && end <= size_) || end == inner.covers.end) {
        add(around, number, total ? size_ : end);
      }
    }
  }
  std::vector<Fields> guesses(1);
  if (!to_the_end.empty()) guesses.push_back(to_the_end);
  if (around.size() > to_the_end.size()) guesses.push_back(around);
  return guesses;
}

}  // namespace fzt::reducer

#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fzt/corpus/value.h"
#include "fzt/reduce/oracle.h"
#include "fzt/reduce/span.h"

namespace fzt {

enum class Role : std::uint8_t {
  /// No other value was seen to reproduce.
  fixed,
  /// Some other values reproduce.
  range,
  /// A length, count or checksum: it must agree with other bytes.
  length,
  /// Every value that was tried reproduces; in text, nearly every printable one.
  free,
};

/// A stretch of a string or []byte whose bytes have one role.
struct SpanCondition {
  Span span;
  Role role = Role::fixed;
  /// For `range` and `free`, the values that each byte may have.
  std::bitset<256> allowed;
  /// For `free`, how many of the bytes must stay.
  std::size_t needed = 0;
  /// For `length`, what it is, such as "length" or "CRC-32", and of which bytes.
  std::string measure;
  Span measured;
  /// Other bytes may be inserted before it.
  bool open_before = false;
};

struct ArgumentCondition {
  Value value;

  /// For a string or []byte: spans that cover it in order, and whether other bytes may follow.
  std::vector<SpanCondition> spans;
  bool open_at_end = false;

  /// For a scalar: `fixed`, `range` or `free`, by the unbroken interval around its value that reproduces.
  Role role = Role::fixed;
  /// Nothing where the interval reaches the end of the type.
  std::optional<Value> lowest;
  std::optional<Value> highest;
  /// A few values outside the interval that reproduce too.
  std::vector<Value> also;
};

/// What about an input triggers its bug. Each condition was observed with the rest of the input unchanged.
struct Explanation {
  /// A raw input is one []byte.
  std::vector<ArgumentCondition> arguments;
};

/// Experiments on `values`, which must reproduce. Runs grow with the number of bytes that matter, and only
/// as the logarithm of the rest. The result does not depend on the number of workers.
Explanation explain_values(const Values& values, Oracle& oracle);

}  // namespace fzt

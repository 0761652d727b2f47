#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fzt/reduce/edit_internal.h"
#include "fzt/reduce/notation_internal.h"
#include "fzt/reduce/sums_internal.h"

namespace fzt::reducer {

/// A number in the input that depends on other bytes, and so must change when they do.
struct Field {
  enum Kind : std::uint8_t { length, count, checksum };

  Kind kind = length;
  Number number;
  /// A length moves by as much as this span does, so it may count more or less than just these bytes. An
  /// offset is the length of all that lies before its target.
  Span covers;
  /// The bytes that a length counts as one.
  std::size_t unit = 1;
  /// `padding` bytes follow `covers`, and keep what comes next at a multiple of `align`.
  std::size_t align = 1;
  std::size_t padding = 0;
  /// The edges of the items that a count counts: one more than there are items.
  std::vector<std::size_t> edges;
  const Sum* sum = nullptr;
  /// It comes from a known format, not from a guess.
  bool certain = false;

  bool is_checksum() const { return kind == checksum; }
};

/// In the order of repair: lengths before checksums, and inner before outer.
using Fields = std::vector<Field>;

/// Adds a field in its place, instead of any on the same bytes. A guess does not displace a checksum or a
/// certain field.
void add_field(Fields& fields, Field field);

/// `bytes` after a settled edit, with every field that the edit does not itself touch made right again.
/// Nothing if some field cannot hold its new value. `carried` receives the fields of the result.
std::optional<Bytes> repaired(ByteView bytes, const Edit& settled, const Fields& fields,
                              Fields* carried = nullptr);

}  // namespace fzt::reducer

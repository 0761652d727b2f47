#pragma once

#include <optional>

#include "fzt/reduce/notation_internal.h"

namespace fzt::reducer {

/// The start of an item of CBOR or MessagePack: a byte that gives its kind, with a number in it or after it.
struct Head {
  enum Kind : std::uint8_t {
    atom,
    text,
    blob,
    /// A blob with one more byte, which the number leaves out.
    extension,
    list,
    map,
    /// One item follows.
    tag,
    /// Items follow, up to a `stop`.
    open,
    stop,
  };
  Kind kind;
  Number number;

  bool holds_bytes() const { return kind >= text && kind <= extension; }
  bool holds_items() const { return kind >= list && kind <= open; }
  bool counts_items() const { return kind == list || kind == map; }
};

std::optional<Head> read_head(ByteView bytes, Span within, Notation notation);
/// The shortest head for `value` of the same kind as the one that starts with `first`.
std::optional<Bytes> rewrite_head(char first, Notation notation, std::uint64_t value);

}  // namespace fzt::reducer

#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "fzt/reduce/span.h"

namespace fzt::reducer {

/// Replaces a span: a cut if `with` is empty, an insertion if the span is.
struct Splice {
  Span span;
  Bytes with;
};

/// Splices of one byte string. An edit is *settled* when they are in order and do not overlap.
using Edit = std::vector<Splice>;

inline Edit cut(Span span) { return {{span, {}}}; }
inline Splice insertion(std::size_t at, Bytes bytes) { return {{at, at}, std::move(bytes)}; }
/// Cuts all of `whole` but `part`.
inline Edit keep_only(Span whole, Span part) {
  return {{{whole.begin, part.begin}, {}}, {{part.end, whole.end}, {}}};
}

/// Both edits as one settled edit. A splice swallows those inside it, and touching cuts become one.
Edit combine(const Edit& settled, Edit later);

Bytes edited(ByteView bytes, const Edit& settled);

/// Where positions land after a settled edit, which must outlive this.
class Shift {
 public:
  explicit Shift(const Edit& settled);

  /// Bytes inserted at `position` come before it.
  std::size_t moved(std::size_t position) const;
  /// Bytes inserted at either edge count as inside.
  std::size_t new_size(Span span) const;
  bool touches(Span span) const;

 private:
  std::size_t splices_up_to(std::size_t position) const;

  const Edit& edit_;
  /// How much the first N splices add, modulo 2^64.
  std::vector<std::size_t> growth_;
};

}  // namespace fzt::reducer

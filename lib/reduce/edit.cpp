#include <algorithm>
#include <tuple>

#include "fzt/reduce/edit_internal.h"

namespace fzt::reducer {
namespace {

/// By position; there, insertions and then the widest.
bool splice_precedes(const Splice& a, const Splice& b) {
  return std::tuple(a.span.begin, !a.span.empty(), b.span.end) <
         std::tuple(b.span.begin, !b.span.empty(), a.span.end);
}

void append_splice(Edit& settled, Splice splice) {
  if (splice.span.empty() && splice.with.empty()) return;
  if (!settled.empty()) {
    Splice& last = settled.back();
    if (splice.span.begin < last.span.end) {
      if (splice.span.end <= last.span.end) return;
      splice.span.begin = last.span.end;
    }
    if (splice.span.begin == last.span.end && splice.with.empty() && last.with.empty()) {
      last.span.end = splice.span.end;
      return;
    }
  }
  settled.push_back(std::move(splice));
}

}  // namespace

Edit combine(const Edit& settled, Edit later) {
  if (!std::ranges::is_sorted(later, splice_precedes)) std::ranges::stable_sort(later, splice_precedes);
  Edit both;
  both.reserve(settled.size() + later.size());
  auto earlier = settled.begin();
  for (Splice& splice : later) {
    while (earlier != settled.end() && splice_precedes(*earlier, splice)) append_splice(both, *earlier++);
    append_splice(both, std::move(splice));
  }
  while (earlier != settled.end()) append_splice(both, *earlier++);
  return both;
}

Bytes edited(ByteView bytes, const Edit& settled) {
  std::size_t size = bytes.size();
  for (const Splice& splice : settled) size += splice.with.size() - splice.span.size();
  Bytes result;
  result.reserve(size);
  std::size_t copied = 0;
  for (const Splice& splice : settled) {
    result.append(bytes.substr(copied, splice.span.begin - copied)).append(splice.with);
    copied = splice.span.end;
  }
  result.append(bytes.substr(copied));
  return result;
}

Shift::Shift(const Edit& settled) : edit_(settled), growth_(settled.size() + 1) {
  for (std::size_t i = 0; i < settled.size(); ++i) {
    growth_[i + 1] = growth_[i] + settled[i].with.size() - settled[i].span.size();
  }
}

std::size_t Shift::splices_up_to(std::size_t position) const {
  const auto ended = [&](const Splice& splice) { return splice.span.end <= position; };
  return std::ranges::partition_point(edit_, ended) - edit_.begin();
}

std::size_t Shift::moved(std::size_t position) const {
  const std::size_t next = splices_up_to(position);
  if (next < edit_.size() && edit_[next].span.begin < position) {
    position = std::min(position, edit_[next].span.begin + edit_[next].with.size());
  }
  return position + growth_[next];
}

std::size_t Shift::new_size(Span span) const {
  const std::size_t before = splices_up_to(span.begin);
  const bool inserted = before > 0 && edit_[before - 1].span == Span{span.begin, span.begin};
  return moved(span.end) - moved(span.begin) + (inserted ? edit_[before - 1].with.size() : 0);
}

bool Shift::touches(Span span) const {
  const std::size_t next = splices_up_to(span.begin);
  return next < edit_.size() && edit_[next].span.begin < span.end;
}

}  // namespace fzt::reducer

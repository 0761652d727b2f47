#include <algorithm>
#include <utility>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/outline_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

/// Inputs up to this size can afford several runs per byte.
constexpr std::size_t kShortInput = 256;

/// Cuts `width` bytes at each position in turn, together with the last `closers` bytes.
void slide_window(Draft& draft, std::size_t width, std::size_t closers = 0) {
  const ByteView bytes = draft.bytes();
  const std::size_t end = bytes.size() - closers;
  const Fields& fields = draft.knowledge().fields;
  for (std::size_t from = 0; from + width <= end;) {
    const auto found = draft.first(end - width - from + 1, [&](std::size_t index) -> std::optional<Proposal> {
      const Span window{from + index, from + index + width};
      const bool same_as_last =
          index > 0 && fields.empty() && bytes[window.begin - 1] == bytes[window.end - 1];
      const auto spoils = [&](const Field& field) {
        return window.overlaps(field.number.at) &&
               !(window.contains(field.number.at) && window.contains(field.covers));
      };
      if (same_as_last || !draft.intact(window) || std::ranges::any_of(fields, spoils)) return std::nullopt;
      return Edit{{window}, {{end, bytes.size()}}};
    });
    if (!found || closers > 0) break;
    from += *found + width;
  }
}

/// Overwrites with `filler` as many as it can of the bytes that are `wanted`, and not part of a field.
template <class Predicate>
void fill(Draft& draft, char filler, std::size_t pieces, const Predicate& wanted) {
  const ByteView bytes = draft.bytes();
  std::vector<bool> spared(bytes.size());
  for (const Field& field : draft.knowledge().fields) {
    std::fill_n(spared.begin() + static_cast<std::ptrdiff_t>(field.number.at.begin), field.number.at.size(),
                true);
  }
  std::vector<std::uint32_t> places;
  for (std::size_t at = 0; at < std::min<std::size_t>(bytes.size(), UINT32_MAX); ++at) {
    if (!spared[at] && wanted(bytes[at]) && draft.intact({at, at + 1})) places.push_back(at);
  }
  const auto overwrite = [&](Span range) {
    Edit edit;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      if (edit.empty() || edit.back().span.end != places[i]) edit.push_back({{places[i], places[i]}});
      ++edit.back().span.end;
      edit.back().with += filler;
    }
    return edit;
  };
  thin(draft, places.size(), {overwrite, std::max<std::size_t>(places.size() / pieces, 1)});
}

}  // namespace

void drop_blocks(Draft& draft) {
  if (draft.bytes().size() > 48) thin_bytes(draft, draft.all(), 16);
}

void drop_strides(Draft& draft) {
  const std::size_t size = draft.bytes().size();
  if (size <= 48 || is_mostly_text(draft.bytes())) return;
  std::vector<Span> probes;
  for (std::size_t stride = 2; stride <= std::min<std::size_t>(size / 4, 64); ++stride) {
    for (const std::size_t at : {size - stride, size / 2}) probes.push_back({at, at + stride});
  }
  const auto found = draft.first(probes.size(), [&](std::size_t index) { return cut(probes[index]); });
  if (!found) return;
  const Span probe = probes[*found];
  thin_bytes(draft, {size % probe.size(), size}, kShortInput, probe.size());
}

void drop_bytes(Draft& draft) {
  draft.persist();
  thin_bytes(draft, draft.all(), SIZE_MAX);
}

void drop_windows(Draft& draft) {
  const ByteView bytes = draft.bytes();
  if (bytes.size() > kShortInput || bytes.size() < 3) return;
  // Text passes have tried every run of tokens, but without spaces or brackets they may have seen none.
  const bool tokens_tried = is_mostly_text(bytes) && bytes.find_first_of(" \n([{<") != ByteView::npos;
  const std::size_t widest = std::min<std::size_t>(tokens_tried ? 3 : 9, bytes.size() - 1);
  for (std::size_t width = widest; width >= 2; --width) slide_window(draft, width);
  if (draft.accepted() > 0) return;
  // What opens a level of nesting can only go with what closes it, and closers pile up at the end.
  const bool piled_up = bytes.back() == bytes[bytes.size() - 2] && bytes.back() != '0';
  for (std::size_t width = 1; width <= widest && draft.accepted() == 0; ++width) {
    if (piled_up) {
      slide_window(draft, width, 1);
    } else {
      draft.attempt(keep_only(draft.all(), {width, bytes.size() - 1}));
    }
  }
}

void fill_blocks(Draft& draft) {
  if (draft.bytes().size() <= kShortInput) return;
  const auto any = [](char) { return true; };
  fill(draft, '0', 8, any);
  if (draft.accepted() == 0) fill(draft, 'a', 8, any);
}

void make_plain(Draft& draft) {
  fill(draft, '0', kShortInput, [](char byte) { return oddness(byte) > oddness('0'); });
  fill(draft, 'a', kShortInput / 4,
       [](char byte) { return oddness(byte) > oddness('a') && (is_word(byte) || !is_ascii_text(byte)); });
  fill(draft, ' ', kShortInput / 4, [](char byte) { return is_space(byte) && byte != ' '; });
  fill(draft, '\0', kShortInput / 4, [](char byte) { return byte != '\0' && !is_ascii_text(byte); });
}

void drop_single_bytes(Draft& draft) {
  draft.persist();
  Fields fields = std::exchange(draft.knowledge().fields, {});
  slide_window(draft, 1);
  if (draft.accepted() == 0) draft.knowledge().fields = std::move(fields);
}

}  // namespace fzt::reducer

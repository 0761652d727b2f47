#include <algorithm>
#include <utility>

#include "fzt/reduce/outline_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

constexpr std::size_t kWidestWindow = 9;

/// Without spaces or brackets, text may be one long word.
bool has_tokens(ByteView bytes) {
  return is_mostly_text(bytes) && bytes.find_first_of(" \n([{<") != ByteView::npos;
}

/// Sets the known fields aside, and forgets them if `work` gains anything: some may be false or unchecked.
template <class Work>
void without_repairs(Draft& draft, const Work& work) {
  Knowledge& knowledge = draft.knowledge();
  Fields fields = std::exchange(knowledge.fields, {});
  work();
  if (draft.accepted() == 0) {
    knowledge.fields = std::move(fields);
  } else if (std::exchange(knowledge.doubtful, false)) {
    knowledge.framings.clear();
  }
}

/// Cuts `width` bytes at each position in turn, together with the last `closers` bytes.
void slide_window(Draft& draft, std::size_t width, std::size_t closers = 0, bool once = false) {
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
    if (!found || once) break;
    from += *found + width;
  }
}

}  // namespace

void drop_blocks(Draft& draft) {
  // Short text is better served by the passes that see its tokens.
  if (draft.bytes().size() <= (has_tokens(draft.bytes()) ? 2 * kShortInput : 48)) return;
  const auto cut_blocks = [&] { thin_bytes(draft, draft.all(), 16); };
  // A target that takes any cut confirms any guess.
  if (draft.knowledge().doubtful) without_repairs(draft, cut_blocks);
  if (draft.accepted() == 0) cut_blocks();
  if (draft.accepted() == 0 && draft.bytes().size() > kShortInput) without_repairs(draft, cut_blocks);
}

void drop_strides(Draft& draft) {
  const std::size_t size = draft.bytes().size();
  const bool is_short = size <= 48;
  if (has_tokens(draft.bytes()) || (is_short && !draft.knowledge().fields.empty())) return;
  std::vector<Span> probes;
  for (std::size_t stride = is_short ? kWidestWindow + 1 : 2; stride <= std::min<std::size_t>(size / 2, 64);
       ++stride) {
    for (const std::size_t at : {size - stride, size / 2, size % stride}) probes.push_back({at, at + stride});
  }
  const auto found = draft.first(probes.size(), [&](std::size_t index) { return cut(probes[index]); });
  if (!found) return;
  const Span probe = probes[*found];
  thin_bytes(draft, {size % probe.size(), size}, kShortInput, probe.size());
}

void drop_bytes(Draft& draft) {
  draft.persist();
  sweep_bytes(draft, draft.all());
}

void drop_windows(Draft& draft) {
  const ByteView bytes = draft.bytes();
  if (bytes.size() > kShortInput || bytes.size() < 3) return;
  const bool tokens_tried = has_tokens(bytes);
  if (!tokens_tried && draft.knowledge().fields.empty()) {
    const auto keep_prefix = [&](std::size_t size) { return cut({size, bytes.size()}); };
    if (draft.first(bytes.size(), keep_prefix)) return;
  }
  const std::size_t widest = std::min<std::size_t>(tokens_tried ? 3 : kWidestWindow, bytes.size() - 1);
  for (std::size_t width = widest; width >= 2; --width) slide_window(draft, width);
  if (draft.accepted() > 0) return;
  // What opens a level of nesting can only go with what closes it, and closers pile up at the end.
  const bool piled_up = bytes.back() == bytes[bytes.size() - 2] && bytes.back() != '0';
  for (std::size_t width = 1; width <= widest && draft.accepted() == 0; ++width) {
    if (piled_up) {
      slide_window(draft, width, 1, true);
    } else {
      draft.attempt(keep_only(draft.all(), {width, bytes.size() - 1}));
    }
  }
}

void drop_single_bytes(Draft& draft) {
  draft.persist();
  // Once fields are out of the way, other passes cut faster.
  const bool once = !draft.knowledge().fields.empty();
  without_repairs(draft, [&] { slide_window(draft, 1, 0, once); });
}

}  // namespace fzt::reducer

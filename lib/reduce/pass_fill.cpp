#include <algorithm>
#include <utility>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/reading_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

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
  thin(draft, places.size(),
       {.drop = overwrite, .finest = std::max<std::size_t>(places.size() / pieces, 1), .dense = true});
}

/// Overwrites what the innermost lengths measure, which takes fewer crashes than finding its edges again.
void fill_payloads(Draft& draft) {
  const Fields& fields = draft.knowledge().fields;
  std::vector<Edit> edits;
  for (const Field& field : fields) {
    const Span payload = without_trailing_checksum(field.covers, fields);
    const auto is_inside = [&](const Field& other) { return other.number.at.overlaps(payload); };
    if (field.kind != Field::length || field.number.value == 0 || std::ranges::any_of(fields, is_inside))
      continue;
    const std::size_t size = std::min<std::size_t>(payload.size(), field.number.value * field.unit);
    edits.push_back({{{payload.end - size, payload.end}, Bytes(size, '0')}});
  }
  accept_most(draft, edits);
}

}  // namespace

void fill_blocks(Draft& draft) {
  if (draft.bytes().size() <= kShortInput) return;
  const auto any = [](char) { return true; };
  fill(draft, '0', 8, any);
  if (draft.accepted() == 0) fill(draft, 'a', 8, any);
}

void make_plain(Draft& draft) {
  // A second go at the same bytes rarely finds more.
  if (std::exchange(draft.knowledge().size_made_plain, draft.bytes().size()) == draft.bytes().size()) return;
  fill_payloads(draft);
  fill(draft, '0', kShortInput, [](char byte) { return oddness(byte) > oddness('0'); });
  // A change of case would only garble a keyword.
  fill(draft, 'a', kShortInput / 4, [](char byte) {
    return oddness(byte) > oddness('a') && byte != 'A' && (is_word(byte) || !is_ascii_text(byte));
  });
  fill(draft, ' ', kShortInput / 4, [](char byte) { return is_space(byte) && byte != ' '; });
  fill(draft, '\0', kShortInput / 4, [](char byte) { return byte != '\0' && !is_ascii_text(byte); });
}

}  // namespace fzt::reducer

#include <algorithm>

#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

struct DirectoryEntry {
  Number offset;
  Number size;
};

/// Entries a fixed stride apart, each pointing just past the bytes of the one before.
struct Directory {
  std::vector<DirectoryEntry> entries;
  std::size_t stride = 0;
};

std::optional<DirectoryEntry> read_entry(ByteView bytes, std::size_t offset_at, std::size_t size_at,
                                         Notation notation) {
  const std::optional<Number> offset = read_number(bytes, {offset_at, bytes.size()}, notation);
  const std::optional<Number> size = read_number(bytes, {size_at, bytes.size()}, notation);
  if (!offset || !size || offset->value > bytes.size() || size->value > bytes.size() - offset->value) {
    return std::nullopt;
  }
  return DirectoryEntry{*offset, *size};
}

Directory follow_entries(ByteView bytes, const DirectoryEntry& first, std::size_t stride) {
  constexpr std::size_t longest_padding = 7;
  Directory directory{{first}, stride};
  while (directory.entries.size() < 4096) {
    const DirectoryEntry& last = directory.entries.back();
    const auto next =
        read_entry(bytes, last.offset.at.begin + stride, last.size.at.begin + stride, last.offset.notation);
    if (!next || next->offset.value - (last.offset.value + last.size.value) > longest_padding) break;
    directory.entries.push_back(*next);
  }
  return directory;
}

/// The largest table near either end of the input that accounts for a good part of it.
Directory find_directory(ByteView bytes) {
  constexpr std::size_t reach = 2048;
  Directory best;
  std::size_t best_weight = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (at == reach && bytes.size() > 2 * reach) at = bytes.size() - reach;
    for (const Notation notation : kNotations) {
      const std::size_t width = notation.width;
      if (width != 2 && width != 4 && width != 8) continue;
      for (const auto& first :
           {read_entry(bytes, at, at + width, notation), read_entry(bytes, at + width, at, notation)}) {
        if (!first || first->size.value == 0) continue;
        for (std::size_t stride = 2 * width; stride <= 64; ++stride) {
          Directory directory = follow_entries(bytes, *first, stride);
          const DirectoryEntry& last = directory.entries.back();
          const std::size_t size = last.offset.value + last.size.value - first->offset.value;
          const std::size_t weight = directory.entries.size() * width;
          if (directory.entries.size() < 2 || last.size.value == 0 || size < bytes.size() / 4 ||
              weight <= best_weight)
            continue;
          best = std::move(directory);
          best_weight = weight;
        }
      }
    }
  }
  return best;
}

/// Numbers outside the table that give its count, its position or the size of the input.
void add_header_fields(ByteView bytes, Span table, const Directory& directory, Fields& fields) {
  constexpr std::size_t reach = 32;
  for (const Span header :
       {Span{0, std::min(table.begin, reach)},
        Span{std::max(table.end, bytes.size() - std::min(bytes.size(), reach)), bytes.size()}}) {
    for (std::size_t at = header.begin; at < header.end; ++at) {
      for (const Notation notation : kNotations) {
        const std::optional<Number> number = read_number(bytes, {at, header.end}, notation);
        if (!number || notation.width == 0) continue;
        if (number->value == directory.entries.size()) {
          add_field(fields, {Field::length, *number, table, directory.stride});
        } else if (number->value == table.size()) {
          add_field(fields, {Field::length, *number, table});
        } else if (notation.width > 1 && (number->value == bytes.size() || number->value == table.begin)) {
          add_field(fields, {Field::length, *number, {0, number->value}});
        }
      }
    }
  }
}

/// Supposes that the entries fill `table`, and that their offsets count from `origin`.
void reduce_entries(Draft& draft, const Directory& directory, Span table, std::size_t origin) {
  const auto payload = [&](std::size_t entry) {
    const std::size_t begin = origin + directory.entries[entry].offset.value;
    return Span{begin, begin + directory.entries[entry].size.value};
  };
  const std::size_t count = directory.entries.size();
  const Span payloads{payload(0).begin, payload(count - 1).end};
  if (payloads.end > draft.bytes().size() || payloads.overlaps(table)) return;
  Fields& fields = draft.knowledge().fields;
  const Fields before = fields;
  add_header_fields(draft.bytes(), table, directory, fields);
  for (std::size_t entry = 0; entry < count; ++entry) {
    add_field(fields, {Field::length, directory.entries[entry].offset, {origin, payload(entry).begin}});
    add_field(fields, {Field::length, directory.entries[entry].size, payload(entry)});
  }
  draft.set_patience(40);
  const std::vector<Span> kept = thin(
      draft, count, {[&](Span entries) {
        const std::size_t end = entries.end == count ? payloads.end : payload(entries.end).begin;
        return Edit{
            {{table.begin + entries.begin * directory.stride, table.begin + entries.end * directory.stride}},
            {{payload(entries.begin).begin, end}}};
      }});
  for (const Span entries : kept) {
    for (std::size_t entry = entries.begin; entry < entries.end; ++entry)
      thin_bytes(draft, payload(entry), 4);
  }
  if (draft.accepted() == 0) fields = before;
}

}  // namespace

void reduce_directory(Draft& draft) {
  const Directory directory = find_directory(draft.bytes());
  if (directory.entries.empty()) return;
  const DirectoryEntry& first = directory.entries.front();
  const std::size_t numbers = std::min(first.offset.at.begin, first.size.at.begin);
  const std::size_t spare = directory.stride - 2 * first.size.at.size();
  // What else an entry holds may come before its two numbers, or after them.
  for (const std::size_t lead : {spare, std::size_t{0}, spare / 2}) {
    const Span table{numbers - lead, numbers - lead + directory.entries.size() * directory.stride};
    if (lead > numbers || table.end > draft.bytes().size()) continue;
    reduce_entries(draft, directory, table, first.offset.value == 0 ? table.end : 0);
    if (draft.accepted() > 0) return;
  }
}

}  // namespace fzt::reducer

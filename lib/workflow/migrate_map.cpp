#include "fzt/workflow/migrate_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "fzt/base/text.h"
#include "fzt/corpus/cast.h"
#include "fzt/formats/go/go_v1.h"

namespace fzt {
namespace {

/// Splits at the commas that are not inside quotes.
std::vector<std::string_view> map_items(std::string_view list) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  char quote = '\0';
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (quote == '\0' && list[i] == ',') {
      items.push_back(trim(list.substr(start, i - start)));
      start = i + 1;
    } else if (quote == '\0' ? contains("\"'`", list.substr(i, 1)) : list[i] == quote) {
      quote = quote == '\0' ? list[i] : '\0';
    } else if (list[i] == '\\' && quote != '`') {
      ++i;
    }
  }
  items.push_back(trim(list.substr(start)));
  return items;
}

ArgumentSource parse_map_item(std::string_view item, Type type) {
  if (item == "_") return {.constant = {type}};
  std::size_t position = 0;
  if (std::from_chars(item.data(), item.data() + item.size(), position).ptr == item.data() + item.size()) {
    if (position == 0) throw Error(fmt::format("--map: '{}' is not a position; they count from 1", item));
    return {position - 1};
  }
  std::optional<Value> constant = cast_exactly(parse_go_literal(item), type);
  if (!constant) throw Error(fmt::format("--map: {} does not fit in {}", item, type_name(type)));
  return {.constant = std::move(*constant)};
}

/// The positions in `whole` that spell `part`, in order, if there is exactly one such choice.
std::optional<std::vector<std::size_t>> only_embedding(const Types& part, const Types& whole) {
  const auto earliest = [](const Types& wanted, const Types& among) {
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < among.size() && positions.size() < wanted.size(); ++i) {
      if (among[i] == wanted[positions.size()]) positions.push_back(i);
    }
    return positions;
  };
  std::vector<std::size_t> latest = earliest({part.rbegin(), part.rend()}, {whole.rbegin(), whole.rend()});
  std::ranges::reverse(latest);
  for (std::size_t& position : latest) position = whole.size() - 1 - position;
  if (latest.size() != part.size() || latest != earliest(part, whole)) return std::nullopt;
  return latest;
}

}  // namespace

ArgumentMap parse_argument_map(std::string_view list, const Types& types) {
  const std::vector<std::string_view> items = map_items(list);
  if (items.size() != types.size()) {
    throw Error(fmt::format("--map has {}, and needs one for each of ({})", counted(items.size(), "item"),
                            format_types(types)));
  }
  ArgumentMap map;
  for (const std::string_view item : items) map.push_back(parse_map_item(item, types[map.size()]));
  return map;
}

std::optional<ArgumentMap> infer_argument_map(const Types& from, const Types& to) {
  ArgumentMap map;
  for (const Type type : to) map.push_back({.constant = {type}});
  if (from.size() == to.size()) {
    const bool reordered = from != to && std::ranges::is_permutation(from, to);
    if (reordered && std::set(from.begin(), from.end()).size() != from.size()) return std::nullopt;
    for (std::size_t i = 0; i < to.size(); ++i)
      map[i].old = reordered ? std::ranges::find(from, to[i]) - from.begin() : i;
    return map;
  }
  const bool grows = from.size() < to.size();
  const auto positions = grows ? only_embedding(from, to) : only_embedding(to, from);
  if (!positions) return std::nullopt;
  for (std::size_t i = 0; i < positions->size(); ++i) {
    map[grows ? (*positions)[i] : i].old = grows ? i : (*positions)[i];
  }
  return map;
}

Values apply_argument_map(std::span<const ArgumentSource> map, const Values& values, const Types& types) {
  Values mapped;
  for (const ArgumentSource& source : map) {
    if (!source.old) {
      mapped.push_back(source.constant);
      continue;
    }
    if (*source.old >= values.size())
      throw Unrepresentable(fmt::format("it has no argument {}", *source.old + 1));
    const Value& value = values[*source.old];
    std::optional<Value> cast = cast_exactly(value, types[mapped.size()]);
    if (!cast) {
      throw Unrepresentable(
          fmt::format("argument {}, {}, would not keep its value as {}", *source.old + 1,
                      is_sequence(value.type) ? std::string(type_name(value.type)) : go_literal(value),
                      type_name(types[mapped.size()])));
    }
    mapped.push_back(std::move(*cast));
  }
  return mapped;
}

}  // namespace fzt

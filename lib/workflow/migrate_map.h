#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fzt/corpus/value.h"

/// Where each argument of a new signature comes from.
namespace fzt {

struct ArgumentSource {
  /// The old argument, counted from 0; or none, for a new argument that gets `constant`.
  std::optional<std::size_t> old;
  Value constant;
};
using ArgumentMap = std::vector<ArgumentSource>;

/// Parses a list such as `2,1,int(5),_` with an item for each of `types`: an old argument's position, a
/// value as Go's corpus files spell it, or `_` for the zero value. Throws Error.
ArgumentMap parse_argument_map(std::string_view list, const Types& types);

/// The map, if the two signatures leave no doubt about it.
std::optional<ArgumentMap> infer_argument_map(const Types& from, const Types& to);

/// Throws Unrepresentable if an argument is missing, or would not keep its value in its new type.
Values apply_argument_map(std::span<const ArgumentSource> map, const Values& values, const Types& types);

}  // namespace fzt

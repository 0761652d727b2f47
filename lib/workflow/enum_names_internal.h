#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "fzt/base/error.h"
#include "fzt/workflow/findings.h"

/// How enumerations and ids are spelled in files that outlive a run.
namespace fzt {

template <class... Names>
constexpr auto name_list(Names... names) {
  return std::array{std::string_view(names)...};
}

constexpr auto names_of(KeyDetail /*tag*/) { return kKeyNames; }
constexpr auto names_of(Tie /*tag*/) { return name_list("none", "line", "build"); }
constexpr auto names_of(Evidence /*tag*/) { return name_list("firm", "near", "freed", "wild"); }
constexpr auto names_of(Placement /*tag*/) { return name_list("unknown", "just-past", "near", "inside"); }
constexpr auto names_of(Outcome /*tag*/) { return kOutcomeNames; }

template <class Enum>
std::string_view enum_name(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

/// Throws an Error that lists the choices.
template <class Enum>
Enum enum_named(std::string_view name) {
  const auto names = names_of(Enum{});
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  throw Error(fmt::format("'{}' is not one of {}", name, fmt::join(names, ", ")));
}

/// Ids name folders, so one that is read from a file must be nothing else.
inline std::string checked_id(std::string_view id) {
  if (!is_hex(id, 16)) {
    throw Error("'" + std::string(id) + "' is not an id of 16 hex digits");
  }
  return std::string(id);
}

}  // namespace fzt

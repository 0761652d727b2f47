#pragma once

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

constexpr auto names_of(KeyDetail /*tag*/) { return name_list("function", "line", "path"); }
constexpr auto names_of(Tie /*tag*/) { return name_list("none", "line", "build"); }
constexpr auto names_of(Evidence /*tag*/) { return name_list("firm", "near", "freed", "wild"); }
constexpr auto names_of(Placement /*tag*/) { return name_list("unknown", "just-past", "near", "inside"); }
inline auto names_of(Outcome /*tag*/) {
  std::array<std::string_view, static_cast<std::size_t>(Outcome::error) + 1> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = outcome_name(static_cast<Outcome>(i));
  return names;
}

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
  std::string choices;
  for (const std::string_view choice : names) choices.append(choices.empty() ? "" : ", ").append(choice);
  throw Error("'" + std::string(name) + "' is not one of " + choices);
}

/// Ids name folders, so one that is read from a file must be nothing else.
inline std::string checked_id(std::string_view id) {
  if (!is_hex(id, 16)) {
    throw Error("'" + std::string(id) + "' is not an id of 16 hex digits");
  }
  return std::string(id);
}

}  // namespace fzt

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fzt/reduce/explanation.h"

/// An explanation's conditions in words.
namespace fzt {

std::string_view role_name(Role role);

/// Such as "length of 0008..001e" or "each in '0'..'9'".
std::string span_condition(const SpanCondition& span);

/// Such as ">= 1001", "contains \"ab\"" or "any". Nothing for a string that only its spans can describe.
std::optional<std::string> argument_condition(const ArgumentCondition& argument);

}  // namespace fzt

#pragma once

#include <string>

#include "fzt/output/style.h"
#include "fzt/workflow/explain.h"

namespace fzt {

/// An annotated hex dump or, if `typed`, a condition per argument; then the caveat that these are only
/// observations. Safe on a terminal; markup is not escaped.
std::string explanation_text(const Explanation& explanation, bool typed, const Style& style = {});

std::string render_text(const Explained& result, const Style& style);
std::string render_json(const Explained& result);

}  // namespace fzt

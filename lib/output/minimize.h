#pragma once

#include <string>

#include "fzt/output/style.h"
#include "fzt/workflow/minimize.h"

namespace fzt {

/// Sizes, runs, the bug, a preview and the command that reproduces it; verbose adds each pass's share.
std::string render_text(const Minimized& result, const Style& style);
std::string render_json(const Minimized& result);

}  // namespace fzt

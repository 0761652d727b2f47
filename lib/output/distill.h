#pragma once

#include <string>

#include "fzt/output/style.h"
#include "fzt/workflow/distill.h"

namespace fzt {

std::string render_text(const Distilled& result, const Style& style);
std::string render_json(const Distilled& result);

/// Coverage against discovery time, or why there is nothing to draw.
std::string render_chart(const Growth& growth, const Style& style);
std::string render_svg(const Growth& growth);

inline constexpr unsigned kMilestonePercents[] = {90, 95, 99};

}  // namespace fzt

#pragma once

#include <string>

#include "fzt/output/style.h"
#include "fzt/workflow/findings.h"

/// Findings by input.
namespace fzt {

/// A row for each input that did not pass, then a summary.
std::string render_replay_text(const Findings& findings, const Style& style);
std::string render_replay_json(const Findings& findings);
/// A test case for each input. One that hits a bug of the baseline is skipped, as the gate lets it through.
std::string render_junit(const Findings& findings);

}  // namespace fzt

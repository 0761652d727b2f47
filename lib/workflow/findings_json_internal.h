#pragma once

#include <string>

#include "fzt/workflow/findings.h"
#include "fzt/workflow/json_internal.h"

/// Findings as JSON and back.
namespace fzt {

/// Without its inputs and paths.
Json bug_json(const Bug& bug);
Json call_path_json(const CallPath& path);
Json absent_json(const std::vector<AbsentBug>& absent);

/// These throw Error or nlohmann::json::exception.
CallPath call_path_from_json(const nlohmann::json& json);
InputResult result_from_json(const nlohmann::json& json);

/// As json_report, with `results` as the last key. The rows are written one at a time, one to a line, since
/// a tree of them all would be the largest thing in memory.
std::string report_with_results(std::string_view command, Json fields, const Findings& findings);

}  // namespace fzt

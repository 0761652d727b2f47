#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "fzt/workflow/findings.h"

/// Findings as JSON and back. Text that is not UTF-8 is given exactly under a second key, NAME_hex.
namespace fzt {

/// Without its inputs and paths.
nlohmann::ordered_json bug_json(const Bug& bug);
nlohmann::ordered_json call_path_json(const CallPath& path);
nlohmann::ordered_json absent_json(const std::vector<AbsentBug>& absent);

/// These throw Error or nlohmann::json::exception.
CallPath call_path_from_json(const nlohmann::json& json);
InputResult result_from_json(const nlohmann::json& json);

/// The text of the object `head` with `results` as its last key. The rows are written one at a time, one
/// to a line, since a tree of them all would be the largest thing in memory.
std::string json_with_results(const nlohmann::ordered_json& head, const Findings& findings);

}  // namespace fzt

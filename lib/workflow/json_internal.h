#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace fzt {

using Json = nlohmann::ordered_json;

/// Pure ASCII, so safe on a terminal: invalid UTF-8 becomes U+FFFD. A negative `indent` gives one line.
std::string json_text(const Json& json, int indent = 1);

/// Beside each key whose text, or list of texts, is not UTF-8, adds NAME_hex with the exact bytes.
Json with_exact_text(Json json);

inline constexpr int kJsonSchema = 1;
/// What `fzt COMMAND --json` prints: the schema, the command's name, then `fields` with their exact text.
std::string json_report(std::string_view command, Json fields);

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

}  // namespace fzt

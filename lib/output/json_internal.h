#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace fzt {

using Json = nlohmann::ordered_json;

/// One document and a newline. It is pure ASCII, so safe on a terminal; invalid UTF-8 becomes U+FFFD.
inline std::string json_text(const Json& document) {
  return document.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace fzt

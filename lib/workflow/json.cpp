#include <algorithm>

#include "fzt/base/hash.h"
#include "fzt/base/utf8_internal.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {
namespace {

bool holds_inexact_text(const Json& json) {
  if (json.is_array()) return std::any_of(json.begin(), json.end(), holds_inexact_text);
  return json.is_string() && !is_utf8(json.get_ref<const std::string&>());
}

Json texts_in_hex(Json json) {
  if (json.is_string()) return to_hex(json.get_ref<const std::string&>());
  if (json.is_array()) std::transform(json.begin(), json.end(), json.begin(), texts_in_hex);
  return json;
}

void add_exact_text(Json& json) {
  if (!json.is_structured()) return;
  Json exact;
  for (auto item = json.begin(); item != json.end(); ++item) {
    add_exact_text(*item);
    if (json.is_object() && holds_inexact_text(*item)) exact[item.key() + "_hex"] = texts_in_hex(*item);
  }
  if (!exact.is_null()) json.update(exact);
}

}  // namespace

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

Json with_exact_text(Json json) {
  add_exact_text(json);
  return json;
}

std::string json_report(std::string_view command, Json fields) {
  Json document = {{"schema", kJsonSchema}, {"report", "fzt " + std::string(command)}};
  for (const auto& field : fields.items()) document[field.key()] = std::move(field.value());
  return json_text(with_exact_text(std::move(document))) + '\n';
}

}  // namespace fzt

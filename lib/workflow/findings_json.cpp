#include <concepts>

#include "fzt/base/hash.h"
#include "fzt/workflow/enum_names_internal.h"
#include "fzt/workflow/findings_json_internal.h"

namespace fzt {
namespace {

/// Calls `field(key, member)` for each stored member. Writing and reading share this one list.
template <class Record, class Visitor>
void for_each_field(Record& record, Visitor field) {
  using Plain = std::remove_const_t<Record>;
  if constexpr (std::same_as<Plain, Frame>) {
    field("function", record.function);
    field("file", record.file);
    field("line", record.line);
    field("function_line", record.function_line);
    field("function_offset", record.function_offset);
    field("like_helper", record.like_helper);
    field("module", record.module);
    field("offset", record.offset);
    field("build_id", record.build_id);
  } else if constexpr (std::same_as<Plain, LoggedLine>) {
    field("place", record.place);
    field("message", record.message);
  } else if constexpr (std::same_as<Plain, CrashReport>) {
    field("kind", record.kind);
    field("message", record.message);
    field("assertion", record.assertion);
    field("last_words", record.last_words);
    field("stack", record.stack);
    field("allocated", record.allocated);
    field("freed", record.freed);
    field("raced", record.raced);
    field("logged", record.logged);
    field("placement", record.placement);
    field("variable", record.variable);
    field("text", record.text);
  } else if constexpr (std::same_as<Plain, Signature>) {
    field("id", record.id);
    field("site", record.site);
    field("path_id", record.path_id);
    field("kind", record.kind);
    field("place", record.place);
    field("path", record.path);
    field("key", record.key);
    field("trail", record.trail);
    field("evidence", record.evidence);
    field("tie", record.tie);
  } else if constexpr (std::same_as<Plain, Example>) {
    field("input", record.input);
    field("size", record.size);
    field("reproduce", record.reproduce);
  } else if constexpr (std::same_as<Plain, CallPath>) {
    field("signature", record.signature);
    field("smallest", record.smallest);
    field("inputs", record.inputs);
    field("report", record.report);
  } else {
    static_assert(std::same_as<Plain, InputResult>);
    field("input", record.input);
    field("outcome", record.outcome);
    field("size", record.size);
    field("runs", record.runs);
    field("failures", record.failures);
    field("cause", record.cause);
    field("reproduce", record.reproduce);
  }
}

template <class Value>
concept Textual = std::same_as<Value, std::string> || std::same_as<Value, std::vector<std::string>>;
template <class Value>
concept Listed = !Textual<Value> && requires(Value list) {
  list.emplace_back();
};

void decode_hex_text(std::string& text) {
  std::optional<Bytes> bytes = from_hex(text);
  if (!bytes) throw Error("a _hex value is not lowercase hex");
  text = std::move(*bytes);
}
void decode_hex_text(std::vector<std::string>& texts) {
  for (std::string& text : texts) decode_hex_text(text);
}

/// Empty text, empty lists and what is unknown of a frame are left out.
template <class Value>
Json stored_json(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return enum_name(value);
  } else if constexpr (std::is_arithmetic_v<Value> || Textual<Value>) {
    return value;
  } else if constexpr (Listed<Value>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(stored_json(item));
    return list;
  } else {
    Json object = Json::object();
    for_each_field(value, [&]<class Member>(const std::string& key, const Member& member) {
      if constexpr (Textual<Member> || Listed<Member>) {
        if (member.empty()) return;
      } else if constexpr (std::same_as<Value, Frame>) {
        if (member == Member{}) return;
      }
      object[key] = stored_json(member);
    });
    return object;
  }
}

template <class Value>
void load_stored(const nlohmann::json& json, Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    value = enum_named<Value>(json.get<std::string>());
  } else if constexpr (std::is_arithmetic_v<Value> || Textual<Value>) {
    if (json.is_number() && !json.is_number_unsigned()) throw Error("a number is negative or not whole");
    json.get_to(value);
  } else if constexpr (Listed<Value>) {
    for (const auto& item : json.get_ref<const nlohmann::json::array_t&>())
      load_stored(item, value.emplace_back());
  } else {
    if (!json.is_object()) throw Error("an object was expected");
    for_each_field(value, [&]<class Member>(const std::string& key, Member& member) {
      if (const auto found = json.find(key); found != json.end()) load_stored(*found, member);
      if constexpr (Textual<Member>) {
        if (const auto exact = json.find(key + "_hex"); exact != json.end())
          decode_hex_text(exact->get_to(member));
      }
    });
  }
}

}  // namespace

Json bug_json(const Bug& bug) {
  return {{"id", bug.id},
          {"kind", bug.signature().kind},
          {"place", describe(bug.signature().place)},
          {"status", bug.known ? "known" : "new"},
          {"note", bug.note},
          {"likely_was", text_or_null(bug.likely_was)},
          {"tie", enum_name(bug.signature().tie)},
          {"count", bug.inputs().size()},
          {"smallest", bug.smallest().smallest.input}};
}

Json call_path_json(const CallPath& path) {
  Json json = stored_json(path);
  json["new"] = path.is_new;
  return json;
}

Json absent_json(const std::vector<AbsentBug>& absent) {
  Json list = Json::array();
  for (const AbsentBug& bug : absent) {
    list.push_back({{"id", bug.id}, {"kind", bug.kind}, {"place", bug.place}, {"note", bug.note}});
  }
  return list;
}

CallPath call_path_from_json(const nlohmann::json& json) {
  CallPath path;
  load_stored(json, path);
  const Signature& signature = path.signature;
  for (const std::string* id : {&signature.id, &signature.site, &signature.path_id}) checked_id(*id);
  return path;
}

InputResult result_from_json(const nlohmann::json& json) {
  InputResult result;
  load_stored(json, result);
  if (!json.contains("outcome")) throw Error("a result has no outcome");
  return result;
}

std::string report_with_results(std::string_view command, Json fields, const Findings& findings) {
  std::string text = json_report(command, std::move(fields));
  text.resize(text.size() - std::string_view("\n}\n").size());
  text += ",\n \"results\": [";
  const char* separator = "\n  ";
  for (const InputResult& result : findings.results) {
    Json row = stored_json(result);
    row["bug"] = text_or_null(result.bug);
    text.append(separator).append(json_text(with_exact_text(std::move(row)), -1));
    separator = ",\n  ";
  }
  text += "\n ]\n}\n";
  return text;
}

}  // namespace fzt

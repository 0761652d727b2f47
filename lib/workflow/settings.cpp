// fzt.toml.
#include <fmt/core.h>
#include <toml++/toml.h>

#include "fzt/base/file.h"
#include "fzt/workflow/enum_names_internal.h"
#include "fzt/workflow/run_options.h"

namespace fzt {
namespace {

std::string setting_text(const toml::node& node) {
  if (!node.is_string()) throw Error("expected a string in quotes");
  return node.ref<std::string>();
}

std::vector<std::string> setting_list(const toml::node& node) {
  if (!node.is_array()) throw Error(R"(expected a list of strings, such as ["./fuzz", "@@"])");
  std::vector<std::string> words;
  for (const toml::node& word : *node.as_array()) words.push_back(setting_text(word));
  return words;
}

std::int64_t setting_number(const toml::node& node) {
  const std::int64_t number = node.value_exact<std::int64_t>().value_or(-1);
  if (number < 0) throw Error("expected a whole number");
  return number;
}

void apply_setting(std::string_view name, const toml::node& value, RunOptions& options) {
  if (name == "version") {
    if (setting_number(value) != 1) throw Error("this release of fzt reads version 1");
  } else if (name == "target") {
    options.project_target = setting_list(value);
  } else if (name == "ignore") {
    for (std::string& pattern : setting_list(value)) options.ignore.push_back(std::move(pattern));
  } else if (name == "key") {
    options.key = options.key.value_or(enum_named<KeyDetail>(setting_text(value)));
  } else if (name == "timeout") {
    options.timeout = options.timeout.value_or(parse_duration(setting_text(value)));
  } else if (name == "memory") {
    options.memory_limit =
        options.memory_limit.value_or(static_cast<std::uint64_t>(setting_number(value)) << 20);
  } else if (name == "layout") {
    const Layout& layout = find_layout(setting_text(value));
    if (options.layout.empty()) options.layout = layout.name;
  } else if (name == "types") {
    if (options.types.empty()) options.types = parse_types(setting_text(value));
  } else {
    throw Error("not a setting: there are version, target, ignore, key, timeout, memory, layout and types");
  }
}

}  // namespace

RunOptions with_project_settings(RunOptions options, const std::string& path) {
  if (!fs::exists(path)) return options;
  toml::table settings;
  try {
    settings = toml::parse(read_file(path));
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}:{}: {}", path, error.source().begin.line, error.source().begin.column,
                            error.description()));
  }
  for (const auto& [name, value] : settings) {
    try {
      apply_setting(name.str(), value, options);
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}: {}", path, value.source().begin.line, name.str(), error.what()));
    }
  }
  return options;
}

}  // namespace fzt

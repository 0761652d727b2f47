#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "fzt/base/text.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/testing/testing.h"

/// What the tests of the commands that run targets share.
namespace fzt::test {

using nlohmann::json;
using Named = std::map<std::string, std::string>;

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// Runs `fzt COMMAND --json ...`, expecting an exit status.
inline json fzt_json(Words arguments, int status, const CommandOptions& options = {}) {
  arguments.insert(arguments.begin() + 1, "--json");
  const CommandResult result = fzt(arguments, options);
  EXPECT_EQ(result.status, status) << shell_command(arguments) << '\n'
                                   << result.err << result.out.substr(0, 2000);
  return json::parse(result.out);
}

inline std::string put_all(const std::string& folder, const Named& files) {
  for (const auto& [name, contents] : files) put((fs::path(folder) / name), contents);
  return folder;
}

inline Bytes go_string_entry(const std::string& text) { return encode_go_v1({Value::of_string(text)}); }

/// One field of each of replay's results, by the input's name.
inline Named by_input(const json& report, const char* field = "outcome") {
  Named values;
  for (const json& result : report["results"]) {
    values[std::string(base_name(result["input"].get<std::string>()))] =
        result.contains(field) && result[field].is_string() ? result[field] : "";
  }
  return values;
}

/// One field of each of triage's buckets, by its bug: inputs are named BUG-ANYTHING. Fails the test unless
/// buckets and bugs are one to one.
inline Named by_bug(const json& report, const char* field = "id") {
  Named values;
  for (const json& bucket : report["buckets"]) {
    std::set<std::string> bugs;
    for (const std::string path : bucket["inputs"]) bugs.emplace(split(base_name(path), '-')[0]);
    EXPECT_EQ(bugs.size(), 1U) << "mixed: " << bucket["inputs"] << bucket["paths"][0]["signature"]["key"];
    EXPECT_TRUE(values.emplace(*bugs.begin(), bucket[field]).second)
        << "split: " << bucket["inputs"] << bucket["paths"][0]["signature"]["key"];
  }
  return values;
}

/// For each letter, inputs of that letter and every pair of a path byte and a variant byte.
inline std::string put_lettered(const std::string& folder, std::string_view letters, const Words& endings) {
  for (const char letter : letters) {
    for (const std::string& ending : endings)
      put(fs::path(folder) / (std::string{letter, '-'} + ending), letter + ending);
  }
  return folder;
}

/// The /proc entries of the processes that are running this program.
inline Words processes_running(const std::string& program) {
  Words found;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    if (fs::read_symlink(entry.path() / "exe", gone) == program) found.push_back(entry.path());
  }
  return found;
}

/// The environment in which `go` is that release.
inline Environment with_go(const std::string& go) {
  return {{"PATH", fs::path(go).parent_path().string() + ':' + std::getenv("PATH")},
          {"CC", "gcc"},
          {"XDG_CACHE_HOME", build_path("cache")},
          {"GOCACHE", build_path("cache/go")}};
}

}  // namespace fzt::test

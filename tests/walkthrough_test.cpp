// Runs the commands that the documentation shows, and finds the output that it shows.

#include <regex>

#include "fzt/base/text.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

struct ShownCommand {
  std::string command;
  Words output;
};

/// The `$ ` lines of the page's console blocks, each with the lines after it.
std::vector<ShownCommand> commands_in(const std::string& page) {
  const std::string text = read_file(source_path(page));
  std::vector<ShownCommand> shown;
  bool inside = false;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      shown.push_back({std::string(line.substr(2))});
    } else if (inside) {
      shown.back().output.emplace_back(line);
    }
  }
  return shown;
}

/// "…" stands for anything, and columns may be of any width.
std::regex pattern_of(std::string line) {
  line = std::regex_replace(line, std::regex(R"([\\^$.|?*+()\[\]{}])"), R"(\$&)");
  line = std::regex_replace(line, std::regex(" *… *"), ".*");
  return std::regex(std::regex_replace(line, std::regex(" +"), " +"));
}

void follow(const std::string& page, const std::string& folder) {
  const CommandOptions options{
      .folder = folder,
      .environment = {{"PATH", build_path("") + ':' + fs::path(debian_go()).parent_path().string() + ':' +
                                   std::getenv("PATH")},
                      {"XDG_CACHE_HOME", build_path("cache")},
                      {"GOCACHE", build_path("cache/go")},
                      {"AFL_SKIP_CPUFREQ", "1"},
                      {"AFL_NO_AFFINITY", "1"},
                      {"AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "1"}}};
  const std::vector<ShownCommand> shown = commands_in(page);
  ASSERT_GE(shown.size(), 3U);
  for (const auto& [command, output] : shown) {
    const CommandResult result = run_command({"bash", "-c", command}, options);
    SCOPED_TRACE(command + '\n' + result.out + result.err.substr(0, 2000));
    const bool may_find_bugs = contains(command, "-fuzz=") || contains(command, "-fork=") ||
                               (command.starts_with("fzt ") && !contains(command, "--baseline"));
    ASSERT_TRUE(result.status == 0 ||
                (may_find_bugs && (result.status == 1 || !command.starts_with("fzt "))));
    const std::vector<std::string_view> lines = split_lines(result.out);
    for (const std::string& expected : output) {
      const std::regex pattern = pattern_of(expected);
      const auto matches = [&](std::string_view line) {
        return std::regex_match(line.begin(), line.end(), pattern);
      };
      EXPECT_TRUE(std::ranges::any_of(lines, matches)) << "not printed: " << expected;
    }
  }
}

TEST(Walkthrough, Readme) {
  const TempFolder work;
  must_run({"python3", source_path("testdata/inputs.py"), "crashes", work / "crashes"});
  must_run({"python3", source_path("testdata/inputs.py"), "minimize", work / "minimize"});
  fs::copy(work / "minimize/chunks-closed", work / "crash.bin");
  fs::copy(target("chunks.c", Build::libfuzzer), work / "target");
  follow("README.md", work.path());
}

TEST(Walkthrough, LibFuzzer) {
  const TempFolder work;
  fs::copy(source_path("testdata/example"), work.path());
  follow("docs/libfuzzer.md", work.path());
}

TEST(Walkthrough, Afl) {
  const TempFolder work;
  fs::copy(source_path("testdata/example"), work.path());
  follow("docs/afl.md", work.path());
}

TEST(Walkthrough, Go) {
  const TempFolder work;
  follow("docs/go.md", copy_go_package("gotarget", work));
}

}  // namespace
}  // namespace fzt::test

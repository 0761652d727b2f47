#include "fzt/testing/testing.h"

#include <fmt/core.h>

#include <algorithm>

#include "fzt/base/error.h"
#include "fzt/base/hash.h"
#include "fzt/base/text.h"

namespace fzt::test {

std::string source_path(const std::string& relative) { return FZT_SOURCE_DIR "/" + relative; }
std::string build_path(const std::string& relative) { return FZT_BINARY_DIR "/" + relative; }

CommandResult fzt(const Words& arguments, const CommandOptions& options) {
  Words argv = {build_path("fzt")};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return run_command(argv, options);
}

std::string must_run(const Words& argv, const CommandOptions& options) {
  const CommandResult result = run_command(argv, options);
  if (result.status != 0) {
    throw Error(fmt::format("{}: exit {}\n{}{}", shell_command(argv), result.status, result.out,
                            result.err.substr(0, 4000)));
  }
  return result.out;
}

std::string put(const std::string& path, ByteView bytes) {
  make_folder(fs::path(path).parent_path());
  write_file(path, bytes);
  return path;
}

Words names_in(const std::string& folder) {
  Words names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string compile(const Words& command) {
  std::uint64_t key = hash64(shell_command(command));
  for (const std::string& word : command) {
    if (fs::is_regular_file(word)) key = hash64(read_file(word), key);
  }
  make_folder(build_path("targets"));
  std::string output = build_path(fmt::format("targets/{:016x}", key));
  if (!fs::exists(output)) {
    const TempFolder draft(build_path("targets"));
    Words argv = command;
    argv.insert(argv.end(), {"-o", draft / "target"});
    must_run(argv, {.environment = {{"AFL_QUIET", "1"}, {"AFL_USE_ASAN", "1"}}});
    fs::rename(draft / "target", output);
  }
  return output;
}

std::string target(const std::string& source, Build build, const Words& flags) {
  const bool cpp = source.ends_with(".cpp");
  Words command;
  if (build == Build::libfuzzer) {
    command = {cpp ? "clang++" : "clang", "-fsanitize=fuzzer,address"};
  } else if (build == Build::afl) {
    command = {cpp ? "afl-clang-fast++" : "afl-clang-fast", "-fsanitize=fuzzer"};
  } else {
    command = {cpp ? "g++" : "gcc", "-xc", source_path("testdata/targets/main.c"), "-xnone"};
    if (build == Build::asan) command.push_back("-fsanitize=address");
    // g++ leaves its library out after -xc.
    if (cpp) command.insert(command.end(), {"-Wl,--no-as-needed", "-lstdc++"});
  }
  command.insert(command.end(),
                 {"-g", "-O1", "-fno-omit-frame-pointer", source_path("testdata/targets/" + source)});
  command.insert(command.end(), flags.begin(), flags.end());
  return compile(command);
}

std::string debian_go() { return "/usr/bin/go"; }

std::string current_go() {
  const char* tools = std::getenv("FZT_TOOLS");
  return (tools != nullptr ? tools : source_path("build/tools")) + "/bin/go";
}

std::string copy_go_package(const std::string& name, const TempFolder& folder) {
  fs::copy(source_path("testdata/" + name), folder / name, fs::copy_options::recursive);
  return folder / name;
}

}  // namespace fzt::test

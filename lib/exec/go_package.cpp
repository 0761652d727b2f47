#include "fzt/exec/go_package.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/file.h>

#include <algorithm>

#include "fzt/base/descriptor.h"
#include "fzt/base/file.h"
#include "fzt/base/hash.h"
#include "fzt/exec/runner.h"

namespace fzt {
namespace {

std::string run_go(const std::string& folder, std::vector<std::string> arguments,
                   const Monitor& monitor = {}) {
  arguments.insert(arguments.begin(), "go");
  const CommandResult result = run_command(arguments, {.folder = folder, .stop = monitor.stop});
  monitor.throw_if_stopped();
  if (result.status == 0) return std::string(trim(result.out));
  std::vector<std::string_view> lines = split_lines(trim(result.err));
  std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
  lines.resize(std::min<std::size_t>(lines.size(), 3));
  throw Error(fmt::format("{}: go {} failed: {}", folder, arguments[1], fmt::join(lines, "; ")));
}

/// Not under /tmp, which may forbid running programs; and kept, so that Go need not link again.
std::string go_build_folder() {
  for (const auto& [name, inside] :
       {std::pair{"XDG_CACHE_HOME", "/fzt"}, {"GOCACHE", "/fzt"}, {"HOME", "/.cache/fzt"}}) {
    if (const std::string value = environment_value(name); value.starts_with('/')) return value + inside;
  }
  throw Error("there is nowhere to build the Go package: set HOME or XDG_CACHE_HOME");
}

/// Binaries of packages that have not been used for a week.
void remove_stale_builds(const std::string& folder) {
  std::error_code ignored;
  const auto old = fs::file_time_type::clock::now() - std::chrono::weeks(1);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".test" && entry.last_write_time(ignored) < old)
      fs::remove(entry.path(), ignored);
  }
}

std::vector<fs::path> go_test_files(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().native().ends_with("_test.go") && entry.is_regular_file(ignored))
      files.push_back(entry.path());
  }
  return files;
}

}  // namespace

std::optional<GoFuzz> go_fuzz_of(const std::string& path) {
  for (fs::path at = fs::absolute(path).lexically_normal(); at.has_relative_path(); at = at.parent_path()) {
    const fs::path fuzz = at.parent_path();
    if (at.has_filename() && fuzz.filename() == "fuzz" && fuzz.parent_path().filename() == "testdata") {
      return GoFuzz{fuzz.parent_path().parent_path().lexically_proximate(fs::current_path()), at.filename()};
    }
  }
  return std::nullopt;
}

bool is_go_package(const std::string& folder) { return !go_test_files(folder).empty(); }

std::vector<std::string> go_fuzz_names(const std::string& package_folder) {
  static const RE2 declaration(R"((?m)^func\s+(Fuzz[^\s(]*)\s*\(\s*\w+\s+\*(?:\w+\.)?F\s*\))", RE2::Latin1);
  std::vector<std::string> names;
  for (const fs::path& file : go_test_files(package_folder)) {
    const Bytes source = read_file(file);
    re2::StringPiece rest(source);
    for (std::string name; RE2::FindAndConsume(&rest, declaration, &name);) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> go_fuzz_names(const Target& test_binary) {
  const std::string listed =
      run_command({test_binary.program, "-test.list=^Fuzz"}, {.folder = test_binary.folder}).out;
  std::vector<std::string> names;
  for (const std::string_view line : split_lines(listed)) {
    if (line.starts_with("Fuzz") && !contains(line, " ")) names.emplace_back(line);
  }
  std::ranges::sort(names);
  return names;
}

Target build_go_target(const GoFuzz& fuzz, const Monitor& monitor, bool coverage) {
  const std::vector<std::string> names = go_fuzz_names(fuzz.package_folder);
  if (std::ranges::find(names, fuzz.name) == names.end()) {
    throw Error(names.empty()
                    ? fmt::format("{}: no Go fuzz target is declared here; name a test binary after --",
                                  fuzz.package_folder)
                    : fmt::format("{}: the package has no {}; it has {}", fuzz.package_folder, fuzz.name,
                                  fmt::join(names, ", ")));
  }
  const std::string folder = go_build_folder();
  make_folder(folder);
  // Whatever picks the toolchain or its flags is part of the name, so that two runs never swap binaries.
  std::string identity = fs::canonical(fuzz.package_folder).string() + (coverage ? "+coverage" : "");
  for (const char* name : {"PATH", "GOFLAGS", "GOTOOLCHAIN", "CGO_ENABLED"}) {
    identity += '\n' + environment_value(name);
  }
  const std::string binary = fmt::format("{}/{:016x}.test", folder, hash64(identity));
  std::vector<std::string> arguments = {"test", "-c", "-vet=off", "-o", binary};
  if (coverage) arguments.push_back(fmt::format("-fuzz=^{}$", fuzz.name));
  monitor.progress("building " + fuzz.package_folder, 0, 0);
  {
    const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    flock(lock.get(), LOCK_EX);
    remove_stale_builds(folder);
    run_go(fuzz.package_folder, arguments, monitor);
  }
  Target target = inspect_target({binary}, monitor);
  target.folder = fuzz.package_folder;
  target.go_fuzz = fuzz.name;
  target.go_built = true;
  return target;
}

Types go_argument_types(const Target& target, const Monitor& monitor) {
  // Go has no way to ask, but it names the count and then the types when it refuses an entry.
  static const RE2 wrong_count(R"(wrong number of values in corpus entry: \d+, want (\d+))");
  static const RE2 wrong_types(R"(mismatched types in corpus entry: \[[^\n]*\], want \[([^\n]*)\]\n)");
  const auto runner = make_runner(RunnerKind::process, target, {.monitor = monitor});
  std::string output;
  const auto offer = [&](std::size_t count, std::string_view value) {
    Bytes entry = "go test fuzz v1\n";
    for (std::size_t i = 0; i < count; ++i) entry += value;
    Execution execution = runner->run(entry, {.want_stack = false});
    output = std::move(execution.output);
    return execution.input_read;
  };
  std::size_t count = 1;
  bool accepted = offer(count, "uint16(0)\n");
  if (!accepted && RE2::PartialMatch(output, wrong_count, &count) && count < 1000)
    accepted = offer(count, "uint16(0)\n");
  if (accepted) return Types(count, Type::uint16);
  std::string list;
  if (!RE2::PartialMatch(output, wrong_types, &list)) {
    const std::size_t crash = output.find("panic: ");
    const std::string_view why =
        contains(output, "no tests to run") ? "the test binary has no such fuzz target"
        : contains(output, "--- SKIP")      ? "it is skipped"
        : crash != std::string::npos        ? split_lines(std::string_view(output).substr(crash))[0]
                                            : trim(output).substr(0, 300);
    throw Error(fmt::format("{} ends before it reads any input: {}", target.go_fuzz, why));
  }
  std::ranges::replace(list, ' ', ',');
  return parse_types(list);
}

std::string go_cache_folder(const GoFuzz& fuzz) {
  return fmt::format("{}/fuzz/{}/{}", run_go(fuzz.package_folder, {"env", "GOCACHE"}),
                     run_go(fuzz.package_folder, {"list", "-find", "."}), fuzz.name);
}

}  // namespace fzt

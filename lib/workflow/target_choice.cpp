#include "fzt/workflow/target_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "fzt/base/file.h"
#include "fzt/exec/go_package.h"

namespace fzt {
namespace {

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> entries(fs::directory_iterator(folder, ignored), {});
  std::ranges::sort(entries);
  return entries;
}

/// An AFL output folder may have been downloaded, so what its `cmdline` names is run only if that is an
/// instrumented binary of the user's own, outside the folder.
std::vector<std::string> afl_command(const fs::path& folder) {
  const fs::path instance = folder.parent_path();
  std::error_code error;
  if (!fs::is_regular_file(instance / "cmdline", error)) return {};
  const Bytes text = read_file(instance / "cmdline");
  std::vector<std::string> argv;
  for (const std::string_view word : split_lines(without_bom(text))) argv.emplace_back(word);
  while (!argv.empty() && argv.back().empty()) argv.pop_back();
  if (argv.empty()) return {};

  // A classic run has no folder per instance; then what lies above it is the user's.
  const bool is_named_instance = instance.filename() == "default" || !same_file(instance.parent_path(), ".");
  const fs::path output = fs::weakly_canonical(is_named_instance ? instance.parent_path() : instance, error);
  // afl-fuzz kept the path as typed, most likely in the folder that holds its output.
  for (const fs::path& base : {fs::path("."), output.parent_path().lexically_proximate(fs::current_path())}) {
    const fs::path program = base / argv[0];
    if (is_within(program, output) || !binary_kind(program).afl_instrumented) continue;
    argv[0] = contains(program.lexically_normal().native(), "/") ? program.lexically_normal()
                                                                 : "." / program.lexically_normal();
    return argv;
  }
  return {};
}

/// The newest build of fuzz/artifacts/NAME or fuzz/corpus/NAME.
std::vector<std::string> cargo_fuzz_command(const fs::path& folder) {
  const fs::path group = folder.parent_path();
  if ((group.filename() != "artifacts" && group.filename() != "corpus") ||
      group.parent_path().filename() != "fuzz")
    return {};
  fs::path newest;
  for (const fs::path& target :
       {group.parent_path() / "target", group.parent_path().parent_path() / "target"}) {
    for (const fs::path& platform : sorted_entries(target)) {
      for (const char* profile : {"release", "debug"}) {
        const fs::path binary = platform / profile / folder.filename();
        if (binary_kind(binary).has_harness &&
            (newest.empty() || fs::last_write_time(binary) > fs::last_write_time(newest)))
          newest = binary;
      }
    }
  }
  if (newest.empty()) return {};
  return {newest.lexically_proximate(fs::current_path())};
}

std::vector<std::string> fuzz_binaries_here() {
  std::vector<std::string> found;
  for (const fs::path& entry : sorted_entries(".")) {
    const BinaryKind kind = binary_kind(entry);
    if (kind.has_harness || kind.afl_instrumented) found.push_back(entry);
  }
  return found;
}

}  // namespace

const TargetChoice& TargetFinder::choose(const std::string& input_path) {
  const std::size_t slash = input_path.rfind('/');
  const std::string folder = slash == std::string::npos ? "." : input_path.substr(0, slash + 1);
  const auto known = by_folder_.find(folder);
  return known != by_folder_.end() ? known->second : by_folder_[folder] = find(folder);
}

TargetChoice TargetFinder::find(const std::string& folder) const {
  const fs::path whole = whole_path(folder);
  const std::optional<GoFuzz> go = go_fuzz_of(folder);
  // Go's cache, and copies of a corpus, keep the target's name.
  const std::string named = go                                              ? go->name
                            : whole.filename().native().starts_with("Fuzz") ? whole.filename().string()
                                                                            : "";
  const std::string fuzz = options_.fuzz.empty() ? named : options_.fuzz;

  if (!options_.target.empty()) {
    const bool is_go = binary_kind(options_.target[0]).go_test;
    return {options_.target, is_go && go ? go->package_folder : "",
            is_go || !options_.fuzz.empty() ? fuzz : ""};
  }
  if (go) return {{}, go->package_folder, fuzz, "from the corpus folder"};
  if (!fuzz.empty() && is_go_package(".")) return {{}, ".", fuzz, "from the working directory"};
  if (!options_.project_target.empty()) return {options_.project_target, "", fuzz, "from fzt.toml"};
  if (auto argv = afl_command(whole); !argv.empty()) return {argv, "", "", "from AFL's cmdline file"};
  if (auto argv = cargo_fuzz_command(whole); !argv.empty()) return {argv, "", "", "built by cargo-fuzz"};

  const std::vector<std::string> here = fuzz_binaries_here();
  if (here.size() == 1) return {here, "", "", "the one fuzz binary here"};
  if (here.empty() && is_go_package(".")) {
    return {
        {}, ".", choose_go_fuzz(go_fuzz_names("."), "", "the Go package here"), "from the working directory"};
  }
  throw Error(
      here.empty()
          ? fmt::format("{}: no target found for these inputs; end the command with: -- ./TARGET [ARG...]",
                        folder)
          : fmt::format("{}: there are several fuzz binaries here ({}); end the command with one: -- {}",
                        folder, fmt::join(here, ", "), shell_word(here[0])));
}

Target load_target(const TargetChoice& choice, const Monitor& monitor, bool coverage) {
  if (choice.argv.empty()) {
    monitor.note(
        fmt::format("target: {} in the Go package {} ({})", choice.fuzz, choice.package, choice.source));
    return build_go_target({choice.package, choice.fuzz}, monitor, coverage);
  }
  if (!choice.source.empty())
    monitor.note(fmt::format("target: {} ({})", shell_command(choice.argv), choice.source));
  Target target = inspect_target(choice.argv, monitor);
  if (target.driver == Driver::go_test) {
    if (!choice.package.empty()) target.folder = choice.package;
    target.go_fuzz =
        choice.fuzz.empty() ? choose_go_fuzz(go_fuzz_names(target), "", choice.argv[0]) : choice.fuzz;
  }
  return target;
}

}  // namespace fzt

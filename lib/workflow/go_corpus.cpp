#include "fzt/workflow/go_corpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "fzt/base/file.h"
#include "fzt/corpus/folder.h"
#include "fzt/workflow/target_choice.h"

namespace fzt {

std::optional<GoFuzz> declared_go_fuzz(const std::string& path) {
  std::optional<GoFuzz> fuzz = go_fuzz_of(path);
  if (fuzz && std::ranges::count(go_fuzz_names(fuzz->package_folder), fuzz->name) == 0) return std::nullopt;
  return fuzz;
}

std::string go_corpus_of(const std::string& path, const std::string& fuzz) {
  const std::vector<std::string> names = go_fuzz_names(path);
  if (names.empty()) return path;
  const std::string name = choose_go_fuzz(names, fuzz, path);
  return GoFuzz{path, name}.corpus_folder();
}

std::vector<GoFuzz> expand_go_packages(std::vector<std::string>& paths, const std::string& fuzz) {
  std::vector<GoFuzz> targets;
  std::string package;
  for (const std::string& path : std::exchange(paths, {})) {
    const std::vector<std::string> names = go_fuzz_names(path);
    if (names.empty()) paths.push_back(path);
    for (const std::string& name : names) {
      package = path;
      if (!fuzz.empty() && name != fuzz) continue;
      targets.push_back({path, name});
      if (const std::string corpus = targets.back().corpus_folder(); fs::exists(corpus))
        paths.push_back(corpus);
    }
  }
  // This throws, naming the targets that there are.
  if (targets.empty() && !package.empty()) choose_go_fuzz(go_fuzz_names(package), fuzz, package);
  return targets;
}

std::optional<std::string> find_go_cache(const GoFuzz& fuzz, const Monitor& monitor) {
  std::string cache = go_cache_folder(fuzz);
  const bool exists = fs::exists(cache);
  monitor.note(exists ? "including Go's cache: " + cache
                      : fmt::format("Go has cached nothing for {} in {}", fuzz.name, cache));
  return exists ? std::optional(std::move(cache)) : std::nullopt;
}

std::vector<std::string> with_go_corpora(const std::vector<std::string>& paths, const std::string& fuzz,
                                         bool go_cache, const Monitor& monitor) {
  std::vector<std::string> all;
  bool found_target = false;
  for (const std::string& path : paths) {
    const std::string corpus = go_corpus_of(path, fuzz);
    if (corpus != path)
      monitor.note(fmt::format("taking {}, without the seeds that are only f.Add calls", corpus));
    const std::optional<GoFuzz> target = go_cache ? declared_go_fuzz(corpus) : std::nullopt;
    if (!target || fs::exists(corpus)) all.push_back(corpus);
    if (!target) continue;
    found_target = true;
    if (const std::optional<std::string> cache = find_go_cache(*target, monitor)) all.push_back(*cache);
  }
  if (go_cache && !found_target)
    throw Error("--go-cache needs a Go package, or a testdata/fuzz/FuzzX folder in one");
  return all;
}

Types go_corpus_types(const std::string& folder, const RunOptions& options, const Monitor& monitor) {
  if (!options.types.empty()) return options.types;
  const bool declared = declared_go_fuzz(folder).has_value();
  if (options.target.empty() ? !declared && options.fuzz.empty() : !binary_kind(options.target[0]).go_test)
    return {};
  try {
    const bool folder_says = declared || !options.target.empty();
    const TargetChoice choice = TargetFinder(options).choose(folder_says ? as_folder(folder) : "./");
    const Target target = load_target(choice, monitor);
    if (target.driver != Driver::go_test)
      throw Error(fmt::format("no Go package here declares {}", options.fuzz));
    return go_argument_types(target, monitor);
  } catch (const Error& error) {
    throw Error(
        fmt::format("{} (with --types, fzt need not ask the target for its arguments)", error.what()));
  }
}

}  // namespace fzt

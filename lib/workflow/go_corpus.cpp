#include "fzt/workflow/go_corpus.h"

#include <fmt/format.h>

#include <algorithm>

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
  // Asked first because it takes one call, where looking for Go files reads a whole corpus folder.
  std::error_code ignored;
  if (fuzz.empty() && path != "." && !fs::is_directory(fs::path(path) / "testdata/fuzz", ignored))
    return path;
  const std::vector<std::string> names = go_fuzz_names(path);
  if (names.empty()) return path;
  if (fuzz.empty() ? names.size() > 1 : std::ranges::count(names, fuzz) == 0) {
    throw Error(fmt::format("{}: choose a fuzz target with --fuzz: {}", path, fmt::join(names, ", ")));
  }
  return (fs::path(path) / "testdata/fuzz" / (fuzz.empty() ? names.front() : fuzz)).lexically_normal();
}

std::vector<std::string> with_go_corpora(const std::vector<std::string>& paths, const std::string& fuzz,
                                         bool go_cache, const Monitor& monitor) {
  std::vector<std::string> all;
  bool found_target = false;
  for (const std::string& path : paths) {
    const std::string corpus = go_corpus_of(path, fuzz);
    const std::optional<GoFuzz> target = go_cache ? declared_go_fuzz(corpus) : std::nullopt;
    if (!target || fs::exists(corpus)) all.push_back(corpus);
    if (!target) continue;
    found_target = true;
    const std::string cache = go_cache_folder(*target);
    const bool cached = fs::exists(cache);
    monitor.note(cached ? "Go's cache: " + cache
                        : fmt::format("Go has cached nothing for {} in {}", target->name, cache));
    if (cached) all.push_back(cache);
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

#include "fzt/workflow/check.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "fzt/base/file.h"
#include "fzt/corpus/limits.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/workflow/check_folder_internal.h"
#include "fzt/workflow/go_corpus.h"

namespace fzt {
namespace {

bool holds_go_entry(const Folder& folder) {
  return std::ranges::any_of(folder.files, [](const Input& file) {
    try {
      return go_v1_format().recognizes(read_head(file));
    } catch (const Error&) {
      return false;
    }
  });
}

/// Finds the corpus folders under a path, and what lies where Go does not look.
class CorpusSearch {
 public:
  CorpusSearch(const CheckOptions& options, const Monitor& monitor) : options_(options), monitor_(monitor) {}

  void add(std::string path) {
    if (path.ends_with("/...")) path.resize(path.size() - 3);
    if (!fs::exists(fs::symlink_status(path))) throw_errno(path, ENOENT);
    if (!fs::is_directory(path)) {
      return check_go_folder(folder_of(path), std::string(base_name(path)), options_, result_, monitor_);
    }
    if (is_go_corpus_folder(path)) return add_corpus(path);
    found_ = false;
    const Folder folder = read_folder(path);
    search(folder, 0);
    if (found_ || is_go_package(path)) return;
    // Such as a copy of a corpus, or Go's cache. The working directory is not guessed to be one.
    const bool named = !options_.paths.empty();
    if (!base_name(folder.real_path).starts_with("Fuzz") && !(named && holds_go_entry(folder))) {
      throw Error(path + ": there is no Go corpus here, nor a testdata/fuzz folder below");
    }
    add_corpus(path);
  }

  CorpusCheck finish() && { return std::move(result_); }

 private:
  void search(const Folder& folder, std::size_t depth) {
    monitor_.throw_if_stopped();
    const fs::path real = folder.real_path;
    if (real.filename() == "fuzz" && real.parent_path().filename() == "testdata") return add_corpora(folder);
    if (real.filename() == "testdata") note_corpora_outside_fuzz(folder);
    for (const std::string& name : folder.subfolders) {
      const std::string path = fs::path(folder.path + name).lexically_normal();
      // As Go's own ./... pattern does.
      const bool ignored =
          name.starts_with('.') || name.starts_with('_') || name == "vendor" || fs::is_symlink(path);
      if (ignored || depth == kMaxFolderDepth || (real.filename() == "testdata" && name != "fuzz")) continue;
      if (access(path.c_str(), R_OK | X_OK) == 0) {
        search(read_folder(path), depth + 1);
      } else {
        monitor_.note(fmt::format("passed over {}: it cannot be read", path));
      }
    }
  }

  /// `fuzz` is testdata/fuzz.
  void add_corpora(const Folder& fuzz) {
    found_ = true;
    for (const Input& file : fuzz.files) {
      const std::string_view name = base_name(file.path);
      if (!is_litter(name) && !is_readme(name))
        misplaced(file.path, "not in a fuzz target's folder", "move it into " + fuzz.path + "FuzzName/");
    }
    for (const std::string& name : fuzz.subfolders) {
      if (options_.run.fuzz.empty() || name == options_.run.fuzz) add_corpus(fuzz.path + name);
    }
  }

  void note_corpora_outside_fuzz(const Folder& testdata) {
    for (const std::string& name : go_fuzz_names(fs::path(testdata.real_path).parent_path())) {
      for (const std::string& place : {name, "corpus/" + name}) {
        if (!fs::is_directory(testdata.path + place)) continue;
        found_ = true;
        misplaced(testdata.path + place, "not where Go looks for a corpus",
                  fmt::format("move it to {}fuzz/{}", testdata.path, name));
      }
    }
  }

  void add_corpus(const std::string& path) {
    if (!seen_.insert(fs::canonical(path)).second) return;
    const std::optional<GoFuzz> fuzz = go_fuzz_of(path);
    if (!fuzz || !is_go_package(fuzz->package_folder) || declared_go_fuzz(path)) {
      return check_go_folder(path, "", options_, result_, monitor_);
    }
    const std::vector<std::string> names = go_fuzz_names(fuzz->package_folder);
    misplaced(path, "the package has no fuzz target of this name",
              names.empty() ? "remove it" : fmt::format("rename it after one of {}", fmt::join(names, ", ")));
  }

  void misplaced(const std::string& path, std::string_view what, std::string remedy) {
    result_.problems.push_back(
        {CorpusProblem::Kind::misplaced, path, fmt::format("{}: {}", path, what), std::move(remedy)});
  }

  const CheckOptions& options_;
  const Monitor& monitor_;
  CorpusCheck result_;
  std::set<fs::path> seen_;
  bool found_ = false;
};

}  // namespace

std::string_view CorpusProblem::kind_name() const {
  constexpr std::string_view names[] = {"stray", "raw",        "header",    "malformed", "count",
                                        "types", "unreadable", "subfolder", "misplaced"};
  return names[static_cast<int>(kind)];
}

std::size_t CorpusCheck::unfixed() const {
  return std::ranges::count(problems, false, &CorpusProblem::fixed);
}

CorpusCheck check(const CheckOptions& options, const Monitor& monitor) {
  CorpusSearch search(options, monitor);
  for (const std::string& path : options.paths.empty() ? std::vector<std::string>{"."} : options.paths)
    search.add(path);
  return std::move(search).finish();
}

}  // namespace fzt

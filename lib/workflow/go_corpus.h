#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fzt/base/monitor.h"
#include "fzt/exec/go_package.h"
#include "fzt/workflow/run_options.h"

/// From a path to a Go fuzz target's corpus, cache and argument types.
namespace fzt {

/// The fuzz target that a corpus folder belongs to, if the package above it declares one of that name.
std::optional<GoFuzz> declared_go_fuzz(const std::string& path);

/// `path`, or if that is a Go package, the corpus folder of the target `fuzz` or of its only target. The
/// folder may not exist. Throws Error if there are several to choose from.
std::string go_corpus_of(const std::string& path, const std::string& fuzz);

/// Replaces each Go package among `paths` by the corpus folders that it has, and returns its fuzz targets:
/// all of them, or the one named `fuzz`. Throws Error if no package has that one.
std::vector<GoFuzz> expand_go_packages(std::vector<std::string>& paths, const std::string& fuzz);

/// The folder of what `go test -fuzz` generated for a target, if there is one. The user is told which.
std::optional<std::string> find_go_cache(const GoFuzz& fuzz, const Monitor& monitor);

/// Each of `paths` as go_corpus_of gives it. With `go_cache`, each Go corpus is followed by what
/// `go test -fuzz` generated for it. Throws Error if none is a Go corpus then.
std::vector<std::string> with_go_corpora(const std::vector<std::string>& paths, const std::string& fuzz,
                                         bool go_cache, const Monitor& monitor);

/// The arguments of the corpus in `folder`: those in `options`, else those of the Go target that `options`
/// or the folder names. Empty if nothing says. Throws Error if the target cannot be built.
Types go_corpus_types(const std::string& folder, const RunOptions& options, const Monitor& monitor);

}  // namespace fzt

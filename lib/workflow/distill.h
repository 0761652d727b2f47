#pragma once

#include <string>
#include <vector>

#include "fzt/workflow/findings.h"
#include "fzt/workflow/growth.h"
#include "fzt/workflow/run_options.h"

namespace fzt {

struct DistillOptions {
  std::vector<std::string> paths;
  std::string output;
  RunOptions run;
  /// A feature is an edge, not an edge with the class of its hit count.
  bool edges_only = false;
  /// Globs for the names or paths of inputs to keep in any case.
  std::vector<std::string> keep;
  bool without_go_cache = false;
};

struct Distilled {
  struct Kept {
    std::string input;
    std::string output;
  };

  std::string output;
  std::size_t inputs = 0;
  std::uint64_t input_bytes = 0;
  std::vector<Kept> kept;
  std::uint64_t kept_bytes = 0;
  std::size_t edges = 0;
  std::size_t features = 0;
  /// Features that were seen once, but that no input which had them showed again.
  std::size_t unstable_features = 0;
  /// The inputs that fail or could not be run.
  Findings set_aside;
  Growth growth;
};

/// Copies a small subset of the inputs that has all of their coverage. The sources are never changed.
/// Throws Error if the target has no coverage to read.
Distilled distill(const DistillOptions& options, const Monitor& monitor = {});

}  // namespace fzt

#pragma once

#include <string>
#include <vector>

#include "fzt/workflow/findings.h"
#include "fzt/workflow/selection.h"

namespace fzt {

struct ReplayOptions {
  /// Files, folders, zip files, and Go packages. A package stands for the corpora and f.Add seeds of its
  /// fuzz targets.
  std::vector<std::string> paths;
  RunOptions run;
  unsigned repeat = 1;
  bool shared_process = false;
  Shard shard;
  /// The file of known bugs, if any.
  std::string baseline;
};

/// Runs every input. Throws Error if there is none.
Findings replay(const ReplayOptions& options, const Monitor& monitor = {});

}  // namespace fzt

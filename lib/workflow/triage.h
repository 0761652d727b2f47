#pragma once

#include <string>
#include <vector>

#include "fzt/base/duration.h"
#include "fzt/workflow/findings.h"
#include "fzt/workflow/selection.h"

namespace fzt {

struct TriageOptions {
  /// Crashing inputs, saved logs, or the JSON reports of shards.
  std::vector<std::string> paths;
  RunOptions run;
  unsigned repeat = 1;
  Shard shard;
  /// Each bug's smallest input is saved in a folder of its own here.
  std::string output;
  bool minimize = false;
  /// For each bug's minimization.
  std::optional<Duration> max_time;
  std::string baseline;
  bool update_baseline = false;
};

struct Triage {
  Findings findings;
  /// Where the sources that reports name may be, for Sources.
  std::vector<std::string> source_folders;
};

/// Groups failures by bug. Throws Error if there is nothing to look at; an interruption gives what was done.
Triage triage(const TriageOptions& options, const Monitor& monitor = {});

}  // namespace fzt

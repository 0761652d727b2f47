#pragma once

#include <vector>

#include "fzt/workflow/analyzer.h"
#include "fzt/workflow/findings.h"

/// Gathering results from several targets, logs and reports, before they are grouped into bugs.
namespace fzt {

/// Results in no order, and the call paths that they refer to.
struct Tally {
  std::vector<InputResult> results;
  std::vector<CallPath> paths;
  bool complete = true;

  void append(Tally other);
  /// Adds a failure that was not run, or was run by other means.
  void add_failure(InputResult result, Crash crash);
  Findings into_findings(KeyDetail key) &&;
};

/// The outcome of an input that failed at least once, by its counts of runs and failures.
Outcome outcome_of(const InputResult& result, const Crash& crash);
/// A call path that has `result` as its example, and no inputs yet.
CallPath call_path_of(Crash crash, const InputResult& result);

}  // namespace fzt

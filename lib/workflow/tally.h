#pragma once

#include "fzt/workflow/analyzer.h"
#include "fzt/workflow/findings.h"

namespace fzt {

/// Results from several targets, logs and reports, in no order, before they are grouped into bugs.
struct Tally {
  std::vector<InputResult> results;
  CallPaths paths;
  bool complete = true;

  void append(Tally other);
  /// Adds the crash's call path, and sets the outcome and the cause of `result`, which the caller then adds.
  void note_failure(InputResult& result, Crash crash);
  Findings into_findings(KeyDetail key) &&;
};

}  // namespace fzt

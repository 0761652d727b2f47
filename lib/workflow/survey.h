#pragma once

#include <vector>

#include "fzt/workflow/findings.h"
#include "fzt/workflow/subject.h"

/// Running many inputs: the work that `replay` and `triage` share.
namespace fzt {

struct SurveyOptions {
  /// Runs of each input.
  unsigned repeat = 1;
  /// More runs for an input that has only passed, when it was expected to fail.
  unsigned second_chances = 0;
  /// Reuse processes. A failure is still run again from clean state.
  bool shared_process = false;
};

/// Results in no order, and the call paths that they refer to.
struct Survey {
  std::vector<InputResult> results;
  std::vector<CallPath> paths;
  bool complete = true;

  void append(Survey other);
  /// Adds a failure that was not run, or was run by other means.
  void add_failure(InputResult result, Crash crash);
  Findings into_findings(KeyDetail key) &&;
};

/// Runs every input. The fast runner's verdict on the first input and on each bug is checked against a new
/// process, and if they differ, all is run again on a slower runner. Throws Error if the target was never
/// seen to read an input; an interruption gives what was done.
Survey survey(Subject& subject, const std::vector<Input>& inputs, const SurveyOptions& options);

/// Runs the f.Add seeds of a Go target, named FuzzX/seed#N.
Survey survey_go_seeds(Subject& subject);

}  // namespace fzt

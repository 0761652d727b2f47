#pragma once

#include <vector>

#include "fzt/workflow/subject.h"
#include "fzt/workflow/tally.h"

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

/// Runs every input. The fast runner's verdict on the first input and on each bug is checked against a new
/// process, and if they differ, all is run again on a slower runner. Throws Error if the target was never
/// seen to read an input; an interruption gives what was done.
Tally survey(Subject& subject, const std::vector<Input>& inputs, const SurveyOptions& options);

}  // namespace fzt

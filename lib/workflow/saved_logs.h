#pragma once

#include <optional>
#include <vector>

#include "fzt/workflow/survey.h"

namespace fzt {

/// What was found among files that are the records of earlier runs, not inputs.
struct SavedRuns {
  /// From crash logs.
  Tally logs;
  /// From triage's own JSON reports.
  std::optional<Findings> reports;
};

/// Takes the crash logs and JSON reports out of `inputs`, and reads them. A file that an engine named is
/// always an input, whatever it looks like. Among logs, other text is one more log, of a run that did not
/// fail, unless there is a target to run it on.
SavedRuns take_saved_runs(std::vector<Input>& inputs, const RunOptions& options, const Monitor& monitor);

}  // namespace fzt

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fzt/output/style.h"
#include "fzt/workflow/findings.h"

/// What every form of report says about findings. The text is raw: each form escapes it in its own way.
namespace fzt {

/// "10 bugs in 500 inputs, 2 new", and whatever else the run met.
std::string triage_summary(const Findings& findings);
/// Says that the run was a shard or was interrupted; else empty.
std::string partial_run_words(const Findings& findings);

/// "set_name < parse < main".
std::string call_chain(const CallPath& path);
/// What could change the id; empty if only an edit to the function can.
std::string_view tie_words(Tie tie);
/// What the baseline says of a bug, beyond new or known.
std::vector<std::string> baseline_remarks(const Bug& bug, const Findings& findings);
/// The id, kind, place and note.
std::string absent_words(const AbsentBug& bug);
/// For the best input there is: the minimized one, the saved one, or the original. Empty for a saved log.
const std::string& reproduce_command(const Bug& bug);

/// Lines that say what triggers a minimized bug; empty if it was not explained.
std::string trigger_text(const Bug& bug);

struct InputList {
  Outcome outcome;
  /// "3 inputs passed".
  std::string title;
  /// The name and, for a flaky input or an error, what happened.
  std::vector<std::string> lines;
  /// How many more there are.
  std::size_t omitted = 0;
};
/// The inputs that could not run, were flaky or passed, at most `limit` of each.
std::vector<InputList> other_inputs(const Findings& findings, std::size_t limit);
/// "failed 2 of 5 runs".
std::string failure_rate(const InputResult& result);
/// The cause, after the failure rate if the input is flaky.
std::string replay_cause(const InputResult& result);
/// "at PLACE, bug ID", with the bug's status if there is a baseline.
std::string replayed_bug_words(const Bug& bug, const Findings& findings);

}  // namespace fzt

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

struct TitledStack {
  std::string_view title;
  const Stack* frames;
};
/// The report's stacks that are not empty.
std::vector<TitledStack> stacks_of(const CrashReport& report);
struct ShownFrame {
  std::size_t index;
  /// How many frames after it are left out, as further turns of a recursion.
  std::size_t repeats = 0;
};
/// The frames worth reading: a long recursion once, and not fzt's own frames that called the target.
std::vector<ShownFrame> shown_frames(const Stack& stack);
/// "... and 240 frames that repeat these".
std::string repeat_words(const ShownFrame& frame);
/// Why frame `index` of `stack` made the path's id or was skipped; empty for mere callers and other stacks.
std::string_view trail_of(const CallPath& path, const Stack& stack, std::size_t index);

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

/// Source code and Go's stacks are indented with tabs, which printable() would escape.
std::string without_tabs(std::string_view line);
/// Printable, and safe between tags and in a quoted attribute of HTML or XML.
std::string xml_text(std::string_view text);

}  // namespace fzt

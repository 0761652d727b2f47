#pragma once

#include <optional>
#include <string>

#include "fzt/reduce/explanation.h"
#include "fzt/workflow/bug_oracle.h"

namespace fzt {

struct ExplainOptions {
  std::string input;
  RunOptions run;
};

struct Explained {
  std::string input;
  std::size_t runs = 0;
  /// Empty if the input does not fail; nothing below is then set.
  std::optional<Crash> bug;
  /// The input holds arguments rather than one raw byte string.
  bool typed = false;
  bool flaky = false;
  Explanation explanation;
};

/// Finds by experiment what about an input triggers its bug. Writes no file. Throws Error or Interrupted.
Explained explain(const ExplainOptions& options, const Monitor& monitor = {});

/// The same for values that show the oracle's bug, such as a result of shrink(). Every run starts from
/// clean state, since what does not reproduce is reported too.
Explanation explain_bug(BugOracle& oracle, const Values& values, const Monitor& monitor = {});

}  // namespace fzt

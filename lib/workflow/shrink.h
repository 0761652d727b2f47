#pragma once

#include <functional>
#include <optional>

#include "fzt/base/duration.h"
#include "fzt/reduce/reduce.h"
#include "fzt/workflow/bug_oracle.h"

namespace fzt {

enum class ShrinkEnd : std::uint8_t { finished, out_of_time, interrupted };

/// Another bug, and the first candidate that hit it.
struct SideFinding {
  Crash crash;
  Values values;
};

struct Shrunk {
  /// They show the bug from clean state, and if `finished` also in a new process.
  Values values;
  ShrinkEnd end = ShrinkEnd::finished;
  std::vector<PassStats> passes;
  std::vector<SideFinding> other_bugs;
};

/// Reduces `original` by the cheapest runs that can be trusted: it screens in a reused process, confirms
/// from clean state, and begins again with dearer runs if they disagree. `save` is called with each
/// confirmed best so far. The oracle has no bug afterwards if a new process does not fail on the original.
Shrunk shrink(BugOracle& oracle, const Values& original, std::optional<Duration> max_time,
              const Monitor& monitor, const std::function<void(const Values&)>& save = {});

}  // namespace fzt

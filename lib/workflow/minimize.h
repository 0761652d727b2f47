#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fzt/base/duration.h"
#include "fzt/workflow/shrink.h"

namespace fzt {

struct MinimizeOptions {
  std::string input;
  /// By default INPUT.min or, in a Go corpus folder, a file beside the input under Go's name for it.
  std::string output;
  RunOptions run;
  /// Any crash counts, not just the input's own bug.
  bool any_failure = false;
  std::optional<Duration> max_time;
};

/// Another bug that a candidate hit.
struct OtherBug {
  Signature signature;
  std::string cause;
  std::string path;
};

struct Minimized {
  std::string input;
  std::uint64_t original_size = 0;
  std::size_t runs = 0;
  /// Empty if the input does not fail; nothing below is then set, and nothing was written.
  std::optional<Crash> bug;

  std::string output;
  std::uint64_t size = 0;
  Values values;
  bool typed = false;
  std::string reproduce;
  ShrinkEnd end = ShrinkEnd::finished;
  /// The target fails the same way with no input, or all arguments zero.
  bool fails_on_empty = false;
  /// Of the original's runs, how many there were and how many showed the bug.
  unsigned measured_runs = 0;
  unsigned measured_failures = 0;
  std::vector<PassStats> passes;
  std::vector<OtherBug> other_bugs;
};

/// Shrinks a failing input, saving the best result so far as it goes. The input is never changed.
/// Throws Error, before the work if the output cannot be written.
Minimized minimize(const MinimizeOptions& options, const Monitor& monitor = {});

}  // namespace fzt

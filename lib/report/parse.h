#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "fzt/report/report.h"

namespace fzt {

/// What is known of a run besides its output.
struct RunFacts {
  /// By its exit status or a time or memory limit. A run that did not can still hold a sanitizer's report.
  bool ended_badly = false;
  /// The exit code, or -1 after a signal.
  int exit_code = 0;
  /// It was stopped at a limit and asked for its stack.
  bool sampled = false;
  bool go_test = false;
  /// The target may hold code in these languages.
  bool go_runtime = true;
  bool rust_runtime = true;
};

/// The failure in the output of a run under fzt, if it describes one. Text that only looks like a report,
/// because the target echoed its input, is passed over.
std::optional<CrashReport> parse_output(std::string_view output, const RunFacts& facts);

/// Every failure in a saved log, symbolized or not, with or without a CI system's timestamps, colours
/// and line ends.
std::vector<CrashReport> parse_log(std::string_view log);

}  // namespace fzt

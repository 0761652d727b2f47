#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fzt {

/// One frame. Parsers fill what the text gives, and the Symbolizer the rest; unknown is empty or 0.
struct Frame {
  std::string module;
  std::uint64_t offset = 0;
  std::string build_id;

  std::string function;
  std::string file;
  std::uint32_t line = 0;
  /// The line on which the function starts.
  std::uint32_t function_line = 0;
  /// Bytes from the function's first instruction.
  std::uint64_t function_offset = 0;
  /// The function is declared like a die() or CHECK helper: it takes a message or a condition, or nothing,
  /// or never returns.
  bool like_helper = false;

  bool operator==(const Frame&) const = default;
};

/// Innermost frame first.
using Stack = std::vector<Frame>;

/// Where a bad access fell, relative to the object that the report names.
enum class Placement : std::uint8_t { unknown, just_past, near, inside };

/// A message of t.Error, t.Fatal or t.Log, which Go prints alike.
struct LoggedLine {
  Frame place;
  std::string message;
};

/// One failure, whichever tool described it.
struct CrashReport {
  /// In the tool's own terms where it has them: "heap-buffer-overflow", "SEGV", "index-out-of-range".
  std::string kind;
  /// One line of detail, which may hold values from the input.
  std::string message;
  /// The failed assertion's text, or the uncaught exception's type.
  std::string assertion;
  /// The last line that the target printed before the report.
  std::string last_words;

  Stack stack;
  /// Where the memory was allocated; for a stack variable, its function.
  Stack allocated;
  Stack freed;
  /// The other access of a data race.
  Stack raced;
  /// More stacks from the same hang. Analysis cuts `stack` to what they all share.
  std::vector<Stack> samples;
  /// Candidates for the failure's place, from messages: Go's test log, a Rust panic, a failed check.
  std::vector<LoggedLine> logged;

  Placement placement = Placement::unknown;
  /// The stack or global variable that was overrun.
  std::string variable;

  /// The report as the tool printed it.
  std::string text;
};

/// "function file:line", or as much as is known of it. The file is given by its base name unless `full_path`.
std::string describe(const Frame& frame, bool full_path = false);

/// The report's kind and message, on one line.
std::string cause_of(const CrashReport& report);

}  // namespace fzt

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "fzt/report/report.h"

namespace fzt {

using Lines = std::span<const std::string_view>;

/// A report, and how it stands among others in the same text.
struct Mention {
  enum class Role : std::uint8_t {
    /// It ended the process.
    fatal,
    /// The process went on: recoverable undefined behaviour, a data race.
    recoverable,
    /// A signal that the program's own handler took.
    handled,
    /// Only a stack: from a hang, or from a panic as it starts to unwind.
    sample,
    unwinding,
    /// A language's own account of the failure, which an abort may follow.
    panic,
    /// Go's "--- FAIL".
    test_failure,
  };

  CrashReport report;
  Role role = Role::fatal;
  /// Its lines are [first, end).
  std::size_t first = 0;
  std::size_t end = 0;
  /// Its frames carry fzt's mark, so the target did not print them.
  bool marked = false;
};

/// A dialect appends the reports it finds in `lines`, and knows of no other.
void find_sanitizer_reports(Lines lines, std::vector<Mention>& found);
void find_go_reports(Lines lines, std::vector<Mention>& found);
void find_rust_reports(Lines lines, std::vector<Mention>& found);

/// `text` is what follows "#N 0xADDRESS".
Frame parse_sanitizer_frame(std::string_view text);

/// The kind whose sign occurs in `message`, else `otherwise`.
struct KindSign {
  std::string_view sign;
  std::string_view kind;
};
std::string_view kind_by_sign(std::string_view message, std::span<const KindSign> signs,
                              std::string_view otherwise);

}  // namespace fzt

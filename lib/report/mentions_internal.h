#pragma once

#include <vector>

#include "fzt/report/dialects_internal.h"

namespace fzt {

/// How far before an abort its reason is looked for, and after a panic its abort.
inline constexpr std::size_t kNearbyLines = 12;

/// What every dialect finds, in order of lines.
std::vector<Mention> find_reports(Lines lines);

bool is_abort(const CrashReport& report);
bool is_go(const Mention& mention);

/// A panic says what went wrong; the abort or unwinding that follows it has the stack.
void adopt_stack(Mention& panic, Mention& next);
/// The report with its text and, for an abort, the reason that came before it.
CrashReport finished_report(Lines lines, Mention mention);

}  // namespace fzt

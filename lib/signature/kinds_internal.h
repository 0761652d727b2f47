#pragma once

#include <string>

#include "fzt/report/report.h"

namespace fzt {

/// The coarse kind of a report: the names that one bug can get from different inputs, builds and tools
/// all give the same.
std::string coarse_kind(const CrashReport& report);

/// Whether the program ended itself on purpose, perhaps through a helper.
bool is_deliberate(const std::string& coarse);

/// Whether the stack was taken at an arbitrary moment, so that its innermost line means nothing.
bool is_snapshot(const CrashReport& report);

/// A message with what comes from the input left out: its opening words, up to the first value.
std::string constant_part(const std::string& message);

/// A message with its numbers and quoted text left out.
std::string without_values(std::string message);

}  // namespace fzt

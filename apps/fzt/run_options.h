#pragma once

#include "fzt/base/duration.h"
#include "fzt/workflow/selection.h"
#include "program.h"

namespace fzt::cli {

/// Adds the options of every command that runs a target.
void add_run_options(CLI::App& command, RunOptions& options);
/// Adds --match and --exit-code.
void add_failure_options(CLI::App& command, RunOptions& options);
void add_repeat_option(CLI::App& command, unsigned& repeat);
void add_shard_option(CLI::App& command, Shard& shard);
void add_duration_option(CLI::App& command, const std::string& name, std::optional<Duration>& duration,
                         const std::string& help);

/// Completes parsed options with the target after `--` and the project's settings.
void complete_run_options(const Program& program, RunOptions& options);

}  // namespace fzt::cli

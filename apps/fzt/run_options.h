#pragma once

#include "fzt/base/duration.h"
#include "fzt/workflow/selection.h"
#include "program.h"

/// The options that several commands have, so that each means the same everywhere.
namespace fzt::cli {

/// Adds the options of every command that runs a target. Other commands take some of its parts, below.
void add_run_options(CLI::App& command, RunOptions& options);
void add_jobs_option(CLI::App& command, RunOptions& options);
/// Adds --timeout and --memory.
void add_limit_options(CLI::App& command, RunOptions& options);
void add_fuzz_option(CLI::App& command, RunOptions& options);
enum class AutoLayout : bool { refused, allowed };
/// Adds --layout, --types, --from and --object.
void add_input_options(CLI::App& command, RunOptions& options, AutoLayout auto_layout = AutoLayout::refused);
void add_types_option(CLI::App& command, RunOptions& options, const std::string& help);

/// Adds --match and --exit-code.
void add_failure_options(CLI::App& command, RunOptions& options);
void add_baseline_option(CLI::App& command, std::string& baseline);
void add_go_cache_flag(CLI::App& command, bool& go_cache);
void add_repeat_option(CLI::App& command, unsigned& repeat);
void add_shard_option(CLI::App& command, Shard& shard);
void add_duration_option(CLI::App& command, const std::string& name, std::optional<Duration>& duration,
                         const std::string& help);

/// Completes parsed options with the target after `--` and the project's settings.
void complete_run_options(const Program& program, RunOptions& options);

}  // namespace fzt::cli

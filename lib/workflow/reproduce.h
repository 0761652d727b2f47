#pragma once

#include "fzt/workflow/run_options.h"

namespace fzt {

/// A shell command that runs the file at `path` as fzt did. It is the engine's own if the file is `native` to
/// it and where it can be named, and otherwise `fzt replay`.
std::string command_to_reproduce(const Target& target, const RunOptions& options, const std::string& path,
                                 bool native);

}  // namespace fzt

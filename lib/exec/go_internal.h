#pragma once

#include "fzt/exec/launch_internal.h"

namespace fzt {

/// The test binary with `flags` after the user's own, printing stacks in a known form.
Launch go_launch(const Target& target, const std::vector<std::string>& flags, const std::string& scratch);

/// Gives a hang more stacks to compare, since Go prints only one and then exits: `run` is called a few
/// times with a short limit, and what it prints is added to the execution's output.
void resample_go_hang(Execution& hang, const RunLimits& limits,
                      const std::function<Execution(const RunLimits&)>& run);

}  // namespace fzt

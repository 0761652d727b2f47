#pragma once

#include "fzt/exec/launch_internal.h"

namespace fzt {

/// The test binary with `flags` after the user's own, printing stacks in a known form.
Launch go_launch(const Target& target, const std::vector<std::string>& flags, const std::string& scratch);

}  // namespace fzt

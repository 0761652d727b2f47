#pragma once

#include <string_view>

#include "fzt/exec/input_file_internal.h"
#include "fzt/exec/runner.h"

namespace fzt {

/// Fills in `end` and `code` from a wait status.
void set_end(Execution& execution, int wait_status);

/// Judges a run of the target's own command, whose `output` and end are set: was the input read, and did
/// the engine's driver see the harness return?
void check_command_run(Execution& execution, const Target& target, const InputFile& input);
/// Why the target's own command cannot run this input; empty if it can.
std::string_view refusal_of(const Target& target, ByteView input);

}  // namespace fzt

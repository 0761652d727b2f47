#pragma once

#include <string>
#include <vector>

#include "fzt/agent/protocol.h"
#include "fzt/exec/input_file_internal.h"
#include "fzt/exec/runner.h"

namespace fzt {

/// Everything needed to start a target.
struct Launch {
  std::string program;
  std::vector<std::string> argv;
  Environment environment;
  std::string folder;
  std::string standard_input = "/dev/null";
  /// Removed if fzt is killed.
  std::string scratch;
  /// They become descriptors 3, 4, ...
  std::vector<int> descriptors;
};

/// The path of the agent or the keeper.
std::string runtime_file(std::string_view name);

/// The target's own command on `input`, with the agent preloaded in `agent_mode` and the sanitizers set to
/// print addresses only. With `log`, reports go to files whose names start with it.
Launch native_launch(const Target& target, const InputFile& input, const RunnerOptions& options,
                     std::string_view agent_mode, const std::string& log = {});

/// The largest single allocation that the target's engine would allow; 0 for any.
std::uint64_t malloc_limit_of(const Target& target, const RunnerOptions& options);

}  // namespace fzt

#pragma once

#include <string>
#include <vector>

#include "fzt/agent/protocol.h"
#include "fzt/base/descriptor.h"
#include "fzt/base/duration.h"
#include "fzt/base/file.h"
#include "fzt/exec/runner.h"

namespace fzt {

using agent::kSanitizerExitCode;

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

/// The target's private copy of an input, in a private folder. It can tell whether it was read.
class InputFile {
 public:
  explicit InputFile(const std::string& suffix);

  const TempFolder& folder() const { return folder_; }
  const std::string& path() const { return path_; }

  /// Makes a new file, whatever the target did to the last.
  void write(ByteView input);
  bool was_read() const;
  /// How long ago that first happened, to a few milliseconds; 0 if it has not.
  Duration time_since_read() const;

 private:
  TempFolder folder_;
  std::string path_;
  Descriptor file_;
};

/// The path of the agent or the keeper.
std::string runtime_file(std::string_view name);

/// The target's own command on `input`, with the agent preloaded in `agent_mode` and the sanitizers set to
/// print addresses only. With `log`, reports go to files whose names start with it.
Launch native_launch(const Target& target, const InputFile& input, const RunnerOptions& options,
                     std::string_view agent_mode, const std::string& log = {});

/// The largest single allocation that the target's engine would allow; 0 for any.
std::uint64_t malloc_limit_of(const Target& target, const RunnerOptions& options);

/// Fills in `end` and `code` from a wait status.
void set_end(Execution& execution, int wait_status);

/// Judges a run of the target's own command, whose `output` and end are set: was the input read, and did
/// the engine's driver see the harness return?
void check_command_run(Execution& execution, const Target& target, const InputFile& input);
/// Why the target's own command cannot run this input; empty if it can.
std::string_view refusal_of(const Target& target, ByteView input);

}  // namespace fzt

#pragma once

#include <sys/types.h>

#include <string>
#include <thread>

/// Stacks taken from outside, with ptrace, for processes that the agent cannot enter. They come as
/// records in the agent's format, and are empty where tracing is denied.
namespace fzt {

/// Stacks of a process that is stuck.
std::string sample_stacks(pid_t pid);

/// Follows the next program that a keeper starts, and all of its threads and children.
class CrashTracer {
 public:
  /// Returns once the keeper may be told to start.
  explicit CrashTracer(pid_t keeper);

  /// The first fatal signal's record. Waits for the traced processes to end.
  std::string take_record();

 private:
  std::string record_;
  std::jthread thread_;
};

}  // namespace fzt

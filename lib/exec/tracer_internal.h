#pragma once

#include <sys/types.h>

#include <string>
#include <thread>

/// Stacks taken from outside, with ptrace, where the agent cannot take them. They come as
/// records in the agent's format, and are empty where tracing is denied.
namespace fzt {

/// Takes stacks of a stuck process's busy thread, or one of its main thread if all are waiting, and then
/// sends that thread `signal`, which works without tracing too.
/// A loop spends its time in the functions that it calls, so one stack does not say which function never
/// returns. This takes several, and then one after each call on the stack that does return.
std::string sample_and_signal(pid_t pid, int signal);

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

#pragma once

#include <chrono>

#include "fzt/base/duration.h"
#include "fzt/exec/capture_internal.h"
#include "fzt/exec/launch_internal.h"

namespace fzt {

/// How long a target may take to reach its first input.
inline constexpr Duration kStartUpLimit = std::chrono::seconds(60);

/// A target, run under a keeper that ends all of its descendants when it ends, when this object is
/// destroyed, or when fzt is killed.
class Process {
 public:
  enum class Event : std::uint8_t { message, ended, timed_out, out_of_memory };

  Process(const Launch& launch, const RunnerOptions& options);
  ~Process();

  /// Starts the target; may be called again after Event::ended. Throws Error if it cannot start.
  void start();

  /// Waits until `channel` (or -1) is readable or the target ends or reaches a limit. Throws Interrupted.
  Event await(int channel, Clock::time_point deadline);

  /// The same for a run of the target's own command. An engine's driver reads its input just before it
  /// calls the harness, so its start-up is not counted.
  Event await_command(int channel, const Target& target, const InputFile& input, Duration timeout);

  /// After a limit was reached: samples the stuck thread and sends it `signal`, gives it a moment to print
  /// its stack, and returns the execution. `skipped` is how many processes, from the top, are not the
  /// target's. The object is then good only for destruction.
  Execution stop_at_limit(Event limit, int signal, int channel = -1, std::size_t skipped = 0);

  pid_t pid() const { return pid_; }
  pid_t keeper() const { return keeper_; }
  /// After Event::ended.
  int wait_status() const { return wait_status_; }
  bool has_printed(std::string_view text);
  /// What was printed since the last call.
  std::string take_output();

 private:
  void drain();
  bool over_memory_limit() const;

  std::string name_;
  const Monitor& monitor_;
  std::uint64_t memory_limit_;
  Descriptor control_;
  Descriptor output_;
  Capture capture_;
  pid_t keeper_ = 0;
  pid_t pid_ = 0;
  int wait_status_ = 0;
};

}  // namespace fzt

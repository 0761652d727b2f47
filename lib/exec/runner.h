#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fzt/base/bytes.h"
#include "fzt/base/duration.h"
#include "fzt/base/error.h"
#include "fzt/base/monitor.h"
#include "fzt/base/text.h"
#include "fzt/exec/target.h"
#include "fzt/report/report.h"

namespace fzt {

/// What happened in one run. A crash is a result, not an error.
struct Execution {
  enum class End : std::uint8_t {
    /// The harness returned, or the program exited, with `code`.
    finished,
    /// Killed by the signal `code`.
    signalled,
    /// The process exited, with `code`, before the harness returned.
    left_harness,
    timed_out,
    out_of_memory,
    /// The target did not take this input; `output` says why.
    not_run,
  };

  End end = End::finished;
  int code = 0;
  /// The harness was called, or the program read its input.
  bool input_read = true;
  /// stdout and stderr together. Of a great deal, the start, the first report and the end.
  std::string output;
  /// With RunnerOptions::coverage, in ascending order: edge << kFeatureClassBits | class of hit count.
  std::vector<std::uint32_t> features;
};
inline constexpr int kFeatureClassBits = 3;

/// The failure that a run shows, by its report or else by how it ended; not yet symbolized.
/// An ordinary program's non-zero exit is not one.
std::optional<CrashReport> failure_of(const Execution& execution, const Target& target);

struct RunLimits {
  Duration timeout = std::chrono::seconds(10);
  /// Spend a moment on a stack when a limit is reached.
  bool want_stack = true;
  /// If false, a runner that can skip the leak check does.
  bool check_leaks = true;
  /// Start from clean state even if the runner reuses its process.
  bool isolated = false;
};

struct RunnerOptions {
  /// Resident bytes; 0 for no limit.
  std::uint64_t memory_limit = std::uint64_t{2048} << 20;
  /// Keep a process for more inputs until one fails. Inputs can then affect each other.
  bool reuse = false;
  bool coverage = false;
  /// Ends the name of the target's private copy of the input, such as ".png".
  std::string input_suffix;
  /// Its `stop` makes a run throw Interrupted.
  Monitor monitor;
};

/// Runs inputs through a target, one at a time. No process that it started outlives it.
class Runner {
 public:
  virtual ~Runner() = default;

  /// For a Go test, `input` is an encoded entry. Throws RunnerUnfit if this kind of runner turns out not to
  /// work on the target, and Error if the target cannot start.
  virtual Execution run(ByteView input, const RunLimits& limits) = 0;

  /// Does the start-up of the next run now. Throws as `run` does.
  virtual void warm_up() {}
  /// With `reuse`: the next input starts from clean state.
  virtual void reset() {}
};

class RunnerUnfit : public Error {
 public:
  using Error::Error;
};

enum class RunnerKind : std::uint8_t { harness, main, go_worker, process };
inline constexpr std::string_view kRunnerNames[] = {"harness", "main", "go-worker", "process"};
inline std::string_view runner_name(RunnerKind kind) { return kRunnerNames[static_cast<int>(kind)]; }

/// Whether a kind of runner can be tried on a target at all.
bool runner_fits(RunnerKind kind, const Target& target);
/// The kinds to use, fastest first. A program's own main may set up what its harness needs, so it is
/// bypassed only for `screening`, whose answers are confirmed.
std::vector<RunnerKind> runners_for(const Target& target, bool screening);

/// `target` must outlive the runner. Nothing starts before it is used.
std::unique_ptr<Runner> make_runner(RunnerKind kind, const Target& target, const RunnerOptions& options);

}  // namespace fzt

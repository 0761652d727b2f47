#pragma once

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// What libfzt, the preloaded agent and the keeper agree on. All three are built together.
namespace fzt::agent {

/// Ends every frame that a sanitizer or the agent prints under fzt. A target that echoes a crash report
/// from its input prints no marked frame.
inline constexpr std::string_view kFrameMark = "[fzt:6b1e]";

/// The agent's mode: one of the words below, all of one length so that it can be changed in place.
inline constexpr char kModeVariable[] = "FZT_AGENT";
/// Print a stack on a crash.
inline constexpr std::string_view kWatch = "watch";
/// The same, and also when exit() is called before main returns.
inline constexpr std::string_view kGuard = "guard";
/// Be a fork server.
inline constexpr std::string_view kServe = "serve";
/// If this program is a fuzzing engine's driver, say which and stop.
inline constexpr std::string_view kProbe = "probe";
/// Names a file that takes the agent's records in place of stderr.
inline constexpr char kLogVariable[] = "FZT_AGENT_LOG";
/// Written to that file on an orderly exit.
inline constexpr std::string_view kOrderlyExit = "[fzt:orderly-exit]";
/// Written by a probe, followed by a driver's sign.
inline constexpr std::string_view kProbeFound = "[fzt:driver]";

/// What a sanitizer is told to exit with, so that its failure shows even if its report is lost.
inline constexpr int kSanitizerExitCode = 86;

/// Text that only each engine's driver contains.
inline constexpr std::string_view kLibFuzzerSign = "libFuzzer: fuzz target exited";
inline constexpr std::string_view kAflDriverSign = "Execution successful.";

/// Asks the thread that gets it for its stack, after which the process ends.
inline constexpr int kSampleSignal = 61;

/// Where the keeper finds its socket; descriptors above it are passed on, one lower.
inline constexpr int kKeeperFd = 3;
inline constexpr int kServerFd = 3;
inline constexpr int kSharedFd = 4;

enum class KeeperOrder : char { start, quit };
struct KeeperNews {
  enum : std::int32_t { started, failed, ended } event;
  /// The pid, an errno, or a wait status.
  std::int32_t value;
};

/// An edge's number, shifted left by this, plus the class of its hit count.
inline constexpr int kClassBits = 3;

/// Hit counts fall in the classes that AFL and libFuzzer share: 1, 2, 3, 4-7, 8-15, 16-31, 32-127, 128+.
constexpr std::uint32_t feature_of(std::size_t edge, std::uint8_t hits) {
  const int level = hits >= 128  ? 7
                    : hits >= 32 ? 6
                    : hits >= 16 ? 5
                    : hits >= 8  ? 4
                    : hits >= 4  ? 3
                                 : hits - 1;
  return edge << kClassBits | level;
}

struct FatalSignal {
  int number;
  std::string_view name;
};
inline constexpr FatalSignal kFatalSignals[] = {{SIGSEGV, "SEGV"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},
                                                {SIGILL, "ILL"},   {SIGABRT, "ABRT"}, {SIGTRAP, "TRAP"},
                                                {SIGSYS, "SYS"}};

/// Empty for a signal that is not a crash.
constexpr std::string_view fatal_signal_name(int number) {
  for (const FatalSignal& fatal : kFatalSignals) {
    if (fatal.number == number) return fatal.name;
  }
  return {};
}

/// The kernel reports a non-canonical address as 0, which must not read as a null pointer.
inline std::uint64_t fault_address(const siginfo_t& info) {
  return info.si_code == SI_KERNEL || info.si_code <= 0 ? ~0UL
                                                        : reinterpret_cast<std::uintptr_t>(info.si_addr);
}

/// Whether a fault at `address` means that the stack ran out.
constexpr bool near_stack_pointer(std::uint64_t address, std::uint64_t stack_pointer) {
  return address + 4096 > stack_pointer && address < stack_pointer + 0xffff;
}

/// The start of the memory that a fork server shares with libfzt. The input follows it.
struct Shared {
  /// Addresses in the executable. Without a harness the server forks before main.
  std::uint64_t harness;
  std::uint64_t initialize;
  /// A single allocation of this size is out of memory; 0 for no limit.
  std::uint64_t malloc_limit;
  /// exit() in the harness is a failure, as it is under every engine.
  bool exit_is_failure;
  bool input_is_const;
  bool input_on_stdin;
  bool coverage;
  bool afl_map;
  char input_path[4096];

  /// Coverage counters, by their address in the running server.
  struct Counters {
    std::uint64_t address;
    std::uint64_t size;
  } counters[256];
  std::uint32_t counter_ranges;

  /// Written by the child.
  enum Stage : std::int32_t { idle, running, returned, answered };
  std::int32_t stage;
  std::uint32_t feature_count;
  std::uint32_t features[1 << 22];
};

struct Request {
  std::uint64_t size;
  /// No input: a reused child is to make way for a new one.
  bool retire;
  /// The child stays for another input.
  bool reuse;
  bool check_leaks;
};

struct Reply {
  enum : std::int32_t { ready, threaded, passed, ended } event;
  /// For `ended`: the wait status, and how far the child got.
  std::int32_t status;
  std::int32_t stage;
};

}  // namespace fzt::agent

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fzt/base/command.h"
#include "fzt/base/duration.h"
#include "fzt/base/monitor.h"
#include "fzt/base/text.h"

namespace fzt {

/// Whose main drives the harness.
enum class Driver : std::uint8_t { none, libfuzzer, afl_driver, go_test };

/// How the target's own command line takes an input.
enum class Delivery : std::uint8_t {
  standard_input,
  /// In place of `@@`.
  placeholder,
  /// As one more argument.
  argument,
  /// For a harness with a main of its own, which may read either.
  argument_and_standard_input,
  /// It takes none; only the harness can be called.
  harness_only,
};

/// A program to run inputs through, and what could be learned of it without running any.
struct Target {
  /// As the user gave it.
  std::vector<std::string> argv;
  /// argv[0] as an absolute path.
  std::string program;
  /// Where it runs.
  std::string folder = ".";
  /// Options for the sanitizers from a `.options` file, by variable.
  Environment sanitizer_options;

  Driver driver = Driver::none;
  Delivery delivery = Delivery::standard_input;
  /// A script, or a program such as `env`, that starts the real target.
  bool wrapper = false;
  /// The agent can be loaded into it.
  bool preloadable = false;
  bool sanitized = false;
  bool has_suppressions = false;
  bool go_runtime = false;
  bool rust_runtime = false;
  bool afl_instrumented = false;

  /// The addresses of LLVMFuzzerTestOneInput and LLVMFuzzerInitialize; 0 if unknown.
  std::uint64_t harness = 0;
  std::uint64_t initialize = 0;

  /// What libFuzzer's flags in `argv` ask for.
  std::optional<Duration> timeout;
  std::optional<std::uint64_t> memory_limit;
  std::optional<std::uint64_t> malloc_limit;
  std::uint64_t max_length = 0;
  bool detect_leaks = true;

  /// For a Go test binary: the fuzz target's name, and whether fzt built it from the package in `folder`.
  std::string go_fuzz;
  bool go_built = false;
  /// Run this f.Add seed, such as "seed#0", in place of the input.
  std::string go_seed;
};

/// Looks at the program, and at a `.options` file beside it. A wrapper, or a harness with its own main, is
/// also run once to see how it takes its input. Throws Error if it is not something that can be run.
Target inspect_target(const std::vector<std::string>& argv, const Monitor& monitor = {});

/// What kind of fuzz binary a file is, without running it.
struct BinaryKind {
  bool has_harness = false;
  bool afl_instrumented = false;
  bool go_test = false;
};
BinaryKind binary_kind(const std::string& path);

/// The target's own command line for the input at `path`, without a redirection of stdin.
std::vector<std::string> command_for(const Target& target, const std::string& path);
bool reads_standard_input(const Target& target);

}  // namespace fzt

#pragma once

#include <memory>
#include <optional>

#include "fzt/base/duration.h"
#include "fzt/corpus/format.h"
#include "fzt/corpus/input.h"
#include "fzt/exec/pool.h"
#include "fzt/workflow/analyzer.h"
#include "fzt/workflow/reproduce.h"
#include "fzt/workflow/target_choice.h"

namespace fzt {

/// An input, read and made ready for one target.
struct Case {
  /// Its format; its values have moved to `values`.
  Entry entry;
  /// The arguments that the target gets: the entry's, or those that its bytes hold under a layout.
  Values values;
  /// They are arguments rather than one raw byte string.
  bool typed = false;
  Bytes packed;
  /// The engine's own command would run the input's file just as fzt does.
  bool native = false;

  /// What the runner is given.
  ByteView fed() const { return typed ? packed : values[0].data; }
};

/// How far a run is from the user's own command.
enum class Isolation : std::uint8_t {
  /// The quickest way to a guess: a process is reused, and the harness called even past a main of its own.
  screen,
  /// A process is reused where the engine itself would do so.
  shared,
  /// Each input starts from clean state.
  clean,
  /// A new process.
  process,
};

/// One target under study: how inputs reach it, how it is run, and what its failures mean.
/// Thread-safe except for construction.
class Subject {
 public:
  /// `options` and `monitor` must outlive it. Throws Error.
  Subject(const TargetChoice& choice, const RunOptions& options, const Monitor& monitor,
          bool coverage = false);
  ~Subject();

  const Target& target() const { return target_; }
  const RunOptions& options() const { return options_; }
  const Monitor& monitor() const { return monitor_; }
  unsigned workers() const { return workers_; }
  /// The per-input time limit.
  Duration timeout() const;

  /// With `as_values`, a raw input is cut into arguments if types are given, even for a target that takes
  /// bytes. Throws Error, naming the file, if it cannot be read or does not fit the target.
  Case load(const Input& input, bool as_values = false) const;
  /// What the runner is given for other values of a case. Throws Unrepresentable.
  Bytes feed(const Values& values) const;
  /// A file like the case's own that holds `values`. Throws Unrepresentable.
  Bytes file_for(const Case& original, const Values& values) const;

  RunnerOptions runner_options() const;
  /// Null for Isolation::process if the target has no command that takes an input. The target's private
  /// copy of each input gets the extension of `like`.
  std::unique_ptr<RunnerPool> make_pool(Isolation isolation, const std::string& like) const;

  /// Whether --match or --exit-code was given, and whether a run meets them.
  bool has_criteria() const;
  bool meets_criteria(const Execution& execution) const;
  /// The failure that a run shows, if any.
  std::optional<Crash> judge(const Execution& execution);

  /// Whether the engine itself reads files of this format.
  bool is_native(const Format& format) const;
  /// A shell command that runs the file: the engine's own if `native`, else fzt's.
  std::string reproduce_command(const std::string& path, bool native) const {
    return command_to_reproduce(target_, options_, path, native);
  }
  /// The error for a target that was never seen to read an input.
  Error unread_error(const Execution& execution);

 private:
  struct Pattern;

  const RunOptions& options_;
  const Monitor& monitor_;
  std::unique_ptr<Pattern> match_;
  const Layout& layout_;
  DecodeOptions decoding_;
  bool coverage_;
  Target target_;
  /// A Go target's arguments; else empty.
  Types go_types_;
  unsigned workers_;
  Analyzer analyzer_;
};

}  // namespace fzt

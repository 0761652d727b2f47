#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fzt/base/duration.h"
#include "fzt/corpus/value.h"
#include "fzt/exec/runner.h"
#include "fzt/formats/formats.h"
#include "fzt/signature/signature.h"

namespace fzt {

/// What every command that runs a target takes.
struct RunOptions {
  /// The command after `--`. If empty, the target is found from each input's path.
  std::vector<std::string> target;
  /// The command for inputs whose path names no Go package.
  std::vector<std::string> project_target;
  /// The Go fuzz target, where the path does not say.
  std::string fuzz;

  /// 0: the usable cores.
  unsigned jobs = 0;
  /// Per input. The defaults are those of libFuzzer's flags in the command, else 10 s and 2 GiB.
  std::optional<Duration> timeout;
  std::optional<std::uint64_t> memory_limit;
  /// Use only this runner.
  std::optional<RunnerKind> runner;

  /// The inputs' format, if it is not to be recognized.
  std::string from;
  /// The one object to take from a .ktest file.
  std::string object;
  /// How typed arguments lie in a byte string; empty for `plain`.
  std::string layout;
  /// The arguments in a raw or .ktest input. A Go target's are its own.
  Types types;

  /// A run also fails if its output matches this regex and it exits with this code, whichever are given.
  std::string match;
  std::optional<int> exit_code;

  std::vector<std::string> ignore;
  std::optional<KeyDetail> key;

  /// What `from` and `layout` name. They throw Error for an unknown name.
  const Format* input_format() const { return from.empty() ? nullptr : &find_format(from); }
  const Layout& chosen_layout() const { return layout.empty() ? plain_layout() : find_layout(layout); }
  DecodeOptions decoding(Types expected) const { return {input_format(), std::move(expected), object}; }
  SignatureOptions signature() const { return {ignore, key.value_or(KeyDetail::line)}; }
};

/// `options`, with what it leaves open filled in from the settings file, if that exists. Throws Error.
RunOptions with_project_settings(RunOptions options, const std::string& path = "fzt.toml");

}  // namespace fzt

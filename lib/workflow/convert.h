#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fzt/base/monitor.h"
#include "fzt/workflow/findings.h"
#include "fzt/workflow/run_options.h"

namespace fzt {

/// The format that is only written: lines of Go source.
inline constexpr std::string_view kGoAddFormat = "go-add";
/// In place of a layout: the one under which the target fails.
inline constexpr std::string_view kAutoLayout = "auto";

struct ConvertOptions {
  /// Files, folders, zip files, Go packages, or "-" for standard input, which is also the default.
  std::vector<std::string> paths;
  std::string to;
  /// A folder, a zip file, or for one input a file. If empty, the result goes to `print`.
  std::string output;
  std::function<void(ByteView)> print;
  /// How to read the inputs, and the target if one is needed.
  RunOptions run;
  bool go_cache = false;
  bool verify = false;
  bool portable_names = false;
};

struct ConvertedInput {
  enum class Status : std::uint8_t {
    written,
    /// An earlier input gave the same.
    duplicate,
    /// The destination had it already.
    present,
    /// The layout cannot represent it, or with `auto`, none makes the target fail.
    refused,
    /// It could not be read or does not fit, or its name is taken.
    failed,
  };

  std::string input;
  /// The file that holds it; or if there is none, a message that names the input and the cause.
  std::string output;
  Status status = Status::failed;
  /// The one that `auto` chose.
  std::string_view layout;

  bool converted() const { return status < Status::refused; }
};

struct Conversion {
  std::string format;
  std::string output;
  /// In the order of the listing. After an interruption, those that were reached.
  std::vector<ConvertedInput> inputs;
  bool complete = true;
  std::optional<Findings> verified;

  std::size_t count(ConvertedInput::Status status) const;
  std::size_t unconverted() const;
};

/// Never changes a source or replaces a file. Throws Error if there are no inputs or the output cannot be
/// written; an input that cannot be converted is a result.
Conversion convert(const ConvertOptions& options, const Monitor& monitor = {});

}  // namespace fzt

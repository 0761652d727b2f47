#pragma once

#include <string>
#include <vector>

#include "fzt/base/monitor.h"
#include "fzt/workflow/run_options.h"

namespace fzt {

struct CheckOptions {
  /// Go corpus folders, files in them, or folders to search for them. The default is the working directory.
  std::vector<std::string> paths;
  /// Its types, target and fuzz name say what the arguments are, if the package above a corpus does not.
  RunOptions run;
  bool fix = false;
};

/// Something that makes `go test` fail, or pass without running an entry.
struct CorpusProblem {
  enum class Kind : std::uint8_t {
    stray,
    raw,
    header,
    malformed,
    count,
    types,
    unreadable,
    subfolder,
    misplaced
  };

  Kind kind{};
  std::string path;
  /// Starts with the path, and with the line and column if there are any.
  std::string message;
  std::string remedy;
  /// Whether `fix` can apply the remedy without losing anything, and whether it did.
  bool fixable = false;
  bool fixed = false;

  std::string_view kind_name() const;
  /// Go says nothing about it, where the other kinds fail the test.
  bool is_silent() const { return kind >= Kind::subfolder; }
};

struct CheckedCorpus {
  std::string folder;
  /// Empty if nothing says.
  Types types;
  /// No target said, so they are those of most entries.
  bool types_inferred = false;
  std::size_t files = 0;
};

struct CorpusCheck {
  std::vector<CheckedCorpus> corpora;
  std::vector<CorpusProblem> problems;

  std::size_t unfixed() const;
};

/// Throws Error if a path leads to no Go corpus.
CorpusCheck check(const CheckOptions& options, const Monitor& monitor = {});

}  // namespace fzt

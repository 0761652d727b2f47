#pragma once

#include <map>
#include <string>
#include <vector>

#include "fzt/base/monitor.h"
#include "fzt/corpus/engine.h"
#include "fzt/workflow/run_options.h"

namespace fzt {

struct ShowOptions {
  /// Files, folders, zip files, Go packages, or "-" for standard input, which is also the default.
  std::vector<std::string> paths;
  /// Only what says how to read an input is used.
  RunOptions run;
  bool go_cache = false;
};

struct ShownEntry {
  std::string path;
  std::uint64_t size = 0;
  std::string_view format;
  /// The engine that named the file, and what the name says.
  std::string_view engine;
  Facts facts;
  /// False for a raw input that was not cut into arguments.
  bool typed = false;
  Values values;
  std::vector<std::string> names;
};

/// A folder or a zip file.
struct CorpusSummary {
  std::string path;
  std::size_t inputs = 0;
  std::uint64_t total_size = 0, smallest = 0, median = 0, largest = 0;
  /// Inputs by format and, for a typed one, by their arguments.
  std::map<std::pair<std::string_view, std::string>, std::size_t> signatures;
  /// Each group has equal values.
  std::vector<std::vector<std::string>> duplicates;
  /// A message for each input that could not be read.
  std::vector<std::string> errors;
  std::vector<Skipped> skipped;
};

struct Shown {
  std::vector<ShownEntry> entries;
  std::vector<CorpusSummary> corpora;
};

/// Throws Error if a file that was named cannot be read.
Shown show(const ShowOptions& options, const Monitor& monitor = {});

}  // namespace fzt

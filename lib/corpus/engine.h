#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fzt/corpus/folder.h"
#include "fzt/corpus/format.h"

namespace fzt {

struct ListOptions {
  /// From an engine's output folder take only crashes and hangs, not its corpus.
  bool findings_only = false;
  /// The format that the files will be read as, if the user named one.
  const Format* format = nullptr;
};

/// One thing that a file's name says, such as {"signal", "11"}.
struct Fact {
  std::string key, value;
  bool operator==(const Fact&) const = default;
};
using Facts = std::vector<Fact>;

/// How one fuzzer names and arranges its files.
struct Engine {
  std::string_view name;
  /// What its inputs are kept as.
  const Format& (*format)();
  /// Nothing if the name is not one of this engine's.
  Facts (*read_name)(std::string_view file_name);
  /// Removes what is not an input from a folder of this engine's, and leaves other folders alone. Optional.
  void (*sift)(Folder& folder, const ListOptions& options);
};

}  // namespace fzt

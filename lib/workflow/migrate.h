#pragma once

#include <string>
#include <vector>

#include "fzt/base/monitor.h"
#include "fzt/workflow/migrate_map.h"
#include "fzt/workflow/run_options.h"

namespace fzt {

struct MigrateOptions {
  /// A Go corpus folder, or a package.
  std::string path = ".";
  /// Its types are the new arguments; by default, those that the target takes now.
  RunOptions run;
  /// As parse_argument_map reads it. If empty, it is inferred for each old signature.
  std::string map;
  /// Without this, nothing is changed.
  bool apply = false;
  bool skip_cache = false;
  /// Leave the entries that cannot be migrated as they are, rather than refusing all.
  bool skip_lossy = false;
};

/// What happens to the entries of one old signature.
struct MigrationStep {
  Types from;
  ArgumentMap map;
  std::size_t entries = 0;
};

struct Migration {
  enum class State : std::uint8_t { planned, refused, applied, resumed };

  /// The corpus, then Go's cache.
  std::vector<std::string> folders;
  Types types;
  std::vector<MigrationStep> steps;
  std::size_t up_to_date = 0;
  /// A message for each entry that would lose a value.
  std::vector<std::string> lossy;
  State state = State::planned;

  std::size_t entries() const;
};

/// Rewrites a Go corpus for a new signature. An interruption leaves either no change, or one that the next
/// call finishes. Throws Error.
Migration migrate(const MigrateOptions& options, const Monitor& monitor = {});

}  // namespace fzt

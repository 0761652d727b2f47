#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fzt/base/bytes.h"
#include "fzt/base/descriptor.h"

namespace fzt {

/// Inside each corpus folder, where Go does not read.
inline constexpr std::string_view kMigrationFolder = ".fzt-migrate";

/// Changes the files of several folders all together or not at all, however the process ends. New files
/// are staged beside the old ones; one marker commits them; moving them into place can then be repeated.
class MigrationJournal {
 public:
  /// Locks the folders against another migration. Throws Error.
  explicit MigrationJournal(std::vector<std::string> folders);
  /// Discards what was staged, unless it was committed.
  ~MigrationJournal();

  /// Whether an earlier run committed a migration and did not finish it.
  bool is_committed() const;

  void begin();
  /// `folder` is an index. Thread-safe.
  void stage(std::size_t folder, std::string_view name, ByteView contents) const;
  /// `obsolete` has, for each folder, the names to remove. They stay if a new file has the same name.
  void commit(const std::vector<std::vector<std::string>>& obsolete) const;
  void finish() const;

 private:
  std::string path_of(std::size_t folder, std::string_view name) const;
  void discard() const noexcept;

  std::vector<std::string> folders_;
  std::vector<Descriptor> locks_;
  bool begun_ = false;
};

}  // namespace fzt

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cstdio>

#include "fzt/base/error.h"
#include "fzt/base/file.h"
#include "fzt/base/text.h"
#include "fzt/corpus/folder.h"
#include "fzt/workflow/migrate_journal_internal.h"

namespace fzt {

MigrationJournal::MigrationJournal(std::vector<std::string> folders) : folders_(std::move(folders)) {
  for (const std::string& folder : folders_) {
    const Descriptor& lock = locks_.emplace_back(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock) throw_errno(folder);
    if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw Error(folder + ": another fzt migrate is at work here");
    }
  }
}

MigrationJournal::~MigrationJournal() {
  if (begun_ && !is_committed()) discard();
}

std::string MigrationJournal::path_of(std::size_t folder, std::string_view name) const {
  return fmt::format("{}{}/{}", as_folder(folders_[folder]), kMigrationFolder, name);
}

bool MigrationJournal::is_committed() const { return access(path_of(0, "committed").c_str(), F_OK) == 0; }

/// The first folder, which has the marker, goes last.
void MigrationJournal::discard() const noexcept {
  std::error_code ignored;
  for (std::size_t folder = folders_.size(); folder-- > 0;) fs::remove_all(path_of(folder, ""), ignored);
}

void MigrationJournal::begin() {
  begun_ = true;
  discard();
  for (std::size_t folder = 0; folder < folders_.size(); ++folder) make_folder(path_of(folder, "new"));
}

void MigrationJournal::stage(std::size_t folder, std::string_view name, ByteView contents) const {
  const std::string path = path_of(folder, "new/") + std::string(name);
  if (create_file(path, contents) == Created::different_exists) throw_errno(path, EEXIST);
}

void MigrationJournal::commit(const std::vector<std::vector<std::string>>& obsolete) const {
  for (std::size_t folder = 0; folder < folders_.size(); ++folder) {
    Bytes names;
    for (const std::string& name : obsolete[folder]) {
      if (!fs::exists(path_of(folder, "new/" + name))) names.append(name) += '\0';
    }
    write_file(path_of(folder, "obsolete"), names);
    // The new files must be on the disk before the old ones go.
    if (syncfs(locks_[folder].get()) != 0) throw_errno(folders_[folder]);
  }
  write_file(path_of(0, "committed"), "");
}

void MigrationJournal::finish() const {
  for (std::size_t folder = 0; folder < folders_.size(); ++folder) {
    if (!fs::exists(path_of(folder, "obsolete")) || !fs::exists(path_of(folder, "new"))) continue;
    const std::string home = as_folder(folders_[folder]);
    for (const Input& file : read_folder(path_of(folder, "new")).files) {
      const std::string path = home + std::string(base_name(file.path));
      if (std::rename(file.path.c_str(), path.c_str()) != 0) throw_errno(path);
    }
    const Bytes obsolete = read_file(path_of(folder, "obsolete"));
    for (const std::string_view name : split(obsolete, '\0')) {
      const std::string path = home + std::string(base_name(name));
      if (!name.empty() && unlink(path.c_str()) != 0 && errno != ENOENT) throw_errno(path);
    }
  }
  discard();
}

}  // namespace fzt

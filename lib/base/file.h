#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "fzt/base/bytes.h"

/// Whole-file I/O. Every failure throws an Error that names the path.
namespace fzt {

namespace fs = std::filesystem;

/// Reads to the end, or `limit` bytes if that is less; `name` is for messages.
Bytes read_all(int fd, std::string_view name, std::size_t limit = SIZE_MAX);
void write_all(int fd, ByteView bytes, std::string_view name);

Bytes read_file(const std::string& path);

/// Replaces `path` atomically: a reader, or a crash, sees the old contents or the new, never a part.
/// It keeps its permissions. A symlink is followed; a device or a pipe is written to.
void write_file(const std::string& path, ByteView bytes);

enum class Created { fresh, same_exists, different_exists };
/// Creates `path` atomically and never replaces a file.
Created create_file(const std::string& path, ByteView bytes);

/// Renames a file, unless `to` exists, in which case it returns false.
bool move_unless_exists(const std::string& from, const std::string& to);

/// Creates the folder and its parents, and checks that it can be written to.
void make_folder(const std::string& path);

/// Throws unless write_file(path) can be expected to work, so that this is known before long work.
void require_writable(const std::string& path);

/// Whether both paths exist and are one file.
bool same_file(const std::string& a, const std::string& b);

/// Absolute, with no dots and no final slash. Symlinks stay, and the path need not exist.
fs::path whole_path(const fs::path& path);
/// Whether `path` is `folder` or lies below it, once symlinks are followed. Neither need exist.
bool is_within(const fs::path& path, const fs::path& folder);
/// The folder that holds `path`; "." for a bare name.
std::string folder_of(const std::string& path);

/// $TMPDIR, or /tmp.
std::string system_temp_folder();

/// A private folder, removed with its contents on destruction.
class TempFolder {
 public:
  /// Inside `parent`, by default the system's.
  explicit TempFolder(const std::string& parent = {});
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + '/' + std::string(name); }

 private:
  std::string path_;
};

}  // namespace fzt

#include "fzt/base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "fzt/base/command.h"
#include "fzt/base/descriptor.h"
#include "fzt/base/error.h"

namespace fzt {
namespace {

/// A complete file that has no final name yet. It is nameless where the file system allows, so that
/// even kill -9 leaves nothing behind.
class Draft {
 public:
  Draft(const std::string& path, ByteView bytes, std::optional<mode_t> permissions = {})
      : folder_(folder_of(path)) {
    file_ = Descriptor(open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
    if (!file_) {
      name_.path = hidden_name();
      file_ = Descriptor(open(name_.path.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0666));
    }
    if (!file_) throw_errno(path);
    // Some file systems have no permissions to set.
    if (permissions) fchmod(file_.get(), *permissions);
    write_all(file_.get(), bytes, path);
  }

  /// False if `path` exists.
  bool link_as(const std::string& path) {
    if (!name_.path.empty()) return move_unless_exists(name_.path, path);
    const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
    const int status = linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW);
    if (status != 0 && errno != EEXIST) throw_errno(path);
    return status == 0;
  }

  void replace(const std::string& path) {
    if (name_.path.empty()) {
      if (link_as(path)) return;
      const std::string name = hidden_name();
      unlink(name.c_str());
      link_as(name);
      name_.path = name;
    }
    if (rename(name_.path.c_str(), path.c_str()) != 0) throw_errno(path);
  }

 private:
  struct TemporaryName {
    std::string path;
    ~TemporaryName() {
      if (!path.empty()) unlink(path.c_str());
    }
  };

  std::string hidden_name() const { return fmt::format("{}/.fzt-{}.tmp", folder_, gettid()); }

  std::string folder_;
  Descriptor file_;
  TemporaryName name_;
};

}  // namespace

Bytes read_all(int fd, std::string_view name, std::size_t limit) {
  struct stat info {};
  const bool sized = fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0;
  Bytes bytes(std::min<std::size_t>(sized ? info.st_size + 1 : 4096, limit), '\0');
  std::size_t used = 0;
  while (used < limit) {
    if (used == bytes.size()) bytes.resize(used * 3 > limit ? limit : used * 2);
    const ssize_t got = read(fd, bytes.data() + used, bytes.size() - used);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw_errno(name);
    used += got;
    if (got == 0 || (sized && used == static_cast<std::size_t>(info.st_size))) break;
  }
  bytes.resize(used);
  return bytes;
}

void write_all(int fd, ByteView bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t put = write(fd, bytes.data(), bytes.size());
    if (put < 0 && errno == EINTR) continue;
    if (put < 0) throw_errno(name);
    bytes.remove_prefix(put);
  }
}

Bytes read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_errno(path);
  return read_all(file.get(), path);
}

void write_file(const std::string& path, ByteView bytes) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) return Draft(path, bytes).replace(path);
  if (S_ISREG(info.st_mode)) {
    const std::string real = fs::is_symlink(path) ? fs::canonical(path).string() : path;
    return Draft(real, bytes, info.st_mode & ACCESSPERMS).replace(real);
  }
  const Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!device) throw_errno(path);
  write_all(device.get(), bytes, path);
}

Created create_file(const std::string& path, ByteView bytes) {
  if (Draft(path, bytes).link_as(path)) return Created::fresh;
  std::error_code ignored;
  const bool same = fs::is_regular_file(path, ignored) && read_file(path) == bytes;
  return same ? Created::same_exists : Created::different_exists;
}

bool move_unless_exists(const std::string& from, const std::string& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  // Network file systems lack the flag.
  if (errno == EINVAL && link(from.c_str(), to.c_str()) == 0 && unlink(from.c_str()) == 0) return true;
  if (errno != EEXIST) throw_errno(to);
  return false;
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw_errno(path, error.value());
  if (access(path.c_str(), W_OK | X_OK) != 0) throw_errno(path);
}

void require_writable(const std::string& path) {
  struct stat info {};
  const bool exists = stat(path.c_str(), &info) == 0;
  if (exists && S_ISDIR(info.st_mode)) throw_errno(path, EISDIR);
  if (exists && !S_ISREG(info.st_mode)) return;
  const Draft trial(path, "x");
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

std::string folder_of(const std::string& path) {
  const std::string folder = fs::path(path).parent_path();
  return folder.empty() ? "." : folder;
}

fs::path whole_path(const fs::path& path) {
  return (fs::absolute(path) / "").lexically_normal().parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto real = [](const fs::path& spelled) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(spelled), error);
    return ((error ? whole_path(spelled) : resolved) / "").string();
  };
  return real(path).starts_with(real(folder));
}

std::string system_temp_folder() {
  const std::string chosen = environment_value("TMPDIR");
  return chosen.empty() ? "/tmp" : chosen;
}

TempFolder::TempFolder(const std::string& parent) {
  const std::string base = parent.empty() ? system_temp_folder() : parent;
  path_ = (fs::absolute(base) / "fzt-XXXXXX").string();
  if (mkdtemp(path_.data()) == nullptr) throw_errno("cannot make a temporary folder in " + base);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace fzt

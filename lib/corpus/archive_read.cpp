#include <fmt/core.h>
#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <mutex>

#include "fzt/base/error.h"
#include "fzt/base/file.h"
#include "fzt/base/text.h"
#include "fzt/corpus/archive.h"
#include "fzt/corpus/limits.h"
#include "zip_internal.h"

namespace fzt {
namespace {

class ZipStore : public Store {
 public:
  explicit ZipStore(const std::string& path) : archive_(open_zip(path, ZIP_RDONLY, path)) {}

  zip_t* archive() const { return archive_.get(); }

  Bytes read(std::uint64_t member, std::uint64_t size, const std::string& path) const override {
    const std::lock_guard lock(mutex_);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive(), member, 0),
                                                                 zip_fclose);
    zip_stat_t info;
    if (!file || zip_stat_index(archive(), member, 0, &info) != 0) throw_zip_error(archive(), path);
    // Reading past the end makes libzip compare the checksum, and exposes a size that was understated.
    Bytes bytes(size + (size == info.size ? 1 : 0), '\0');
    std::uint64_t used = 0;
    for (zip_int64_t got = 1; got > 0 && used < bytes.size(); used += got) {
      got = zip_fread(file.get(), bytes.data() + used, bytes.size() - used);
      if (got < 0) throw Error(fmt::format("{}: {}", path, zip_file_strerror(file.get())));
    }
    if (used != size) throw Error(path + ": its size is not the one that the zip file states");
    bytes.resize(size);
    return bytes;
  }

  bool is_symlink(std::uint64_t member) const {
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(archive(), member, 0, &system, &attributes);
    return system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
  }

 private:
  ZipHandle archive_;
  mutable std::mutex mutex_;
};

}  // namespace

std::map<std::string, Folder> read_zip(const std::string& path) {
  const auto store = std::make_shared<ZipStore>(path);
  std::map<std::string, Folder> folders;
  Folder& root = folders[path + '/'] = {.path = path + '/', .real_path = fs::canonical(path)};
  std::uint64_t unpacked = 0;
  const std::uint64_t count = zip_get_num_entries(store->archive(), 0);
  for (std::uint64_t member = 0; member < count; ++member) {
    zip_stat_t info;
    if (zip_stat_index(store->archive(), member, 0, &info) != 0) throw_zip_error(store->archive(), path);
    if (info.size > kMaxArchiveBytes - unpacked) {
      throw Error(fmt::format("{}: unpacks to more than {} GiB, the limit for one zip file", path,
                              kMaxArchiveBytes >> 30));
    }
    unpacked += info.size;

    std::vector<std::string_view> parts = split(info.name, '/');
    const std::string name(parts.back());
    parts.pop_back();
    if (name.empty()) continue;
    if (parts.size() > kMaxFolderDepth) {
      throw Error(fmt::format("{}: folders nest deeper than {}, the limit", path, kMaxFolderDepth));
    }
    Folder* folder = &root;
    for (const std::string_view part : parts) {
      if (part.empty() || part == "." || part == "..") continue;
      const auto [child, fresh] = folders.try_emplace(fmt::format("{}{}/", folder->path, part));
      if (fresh) {
        child->second = {.path = child->first, .real_path = fmt::format("{}/{}", folder->real_path, part)};
        folder->subfolders.emplace_back(part);
      }
      folder = &child->second;
    }
    if (store->is_symlink(member)) {
      folder->skipped.push_back({folder->path + name, "a symlink in a zip file"});
    } else {
      folder->files.push_back(
          {.path = folder->path + name, .size = info.size, .store = store, .member = member});
    }
  }
  for (auto& [name, folder] : folders) {
    std::ranges::stable_sort(folder.files, {}, &Input::path);
    std::ranges::sort(folder.subfolders);
  }
  return folders;
}

}  // namespace fzt

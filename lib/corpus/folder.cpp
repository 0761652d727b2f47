#include "fzt/corpus/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "fzt/base/error.h"
#include "fzt/base/file.h"
#include "fzt/base/parallel.h"
#include "fzt/base/text.h"

namespace fzt {

bool Folder::has_file(std::string_view name) const {
  return std::ranges::binary_search(files, path + std::string(name), {}, &Input::path);
}

bool Folder::has_subfolder(std::string_view name) const {
  return std::binary_search(subfolders.begin(), subfolders.end(), name);
}

void Folder::drop_files(const NameTest& matches, std::string_view reason) {
  std::erase_if(files, [&](const Input& file) {
    if (!matches(base_name(file.path))) return false;
    if (!reason.empty()) skipped.push_back({file.path, std::string(reason)});
    return true;
  });
}

void Folder::drop_subfolders(const NameTest& matches, std::string_view reason) {
  std::erase_if(subfolders, [&](const std::string& name) {
    if (!matches(name)) return false;
    if (!reason.empty()) skipped.push_back({path + name, std::string(reason)});
    return true;
  });
}

bool is_litter(std::string_view name) {
  constexpr std::string_view names[] = {".DS_Store", "Thumbs.db",  "desktop.ini",   ".gitkeep",
                                        ".keep",     ".gitignore", ".gitattributes"};
  return std::ranges::find(names, name) != std::end(names) || name.starts_with("._") ||
         name.starts_with(".fzt-");
}

bool is_readme(std::string_view name) { return name.substr(0, name.find('.')) == "README"; }

std::string as_folder(std::string_view path) { return std::string(path) + (path.ends_with('/') ? "" : "/"); }

void Folder::keep_only_subfolders(const NameTest& matches, std::string_view reason) {
  drop_files([](std::string_view) { return true; }, reason);
  drop_subfolders(std::not_fn(matches), reason);
}

Folder read_folder(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(path.c_str()), closedir);
  if (!stream) throw_errno(path);
  struct Child {
    std::string name;
    std::uint64_t size = 0;
    mode_t mode = 0;
    int error = 0;
  };
  std::vector<Child> children;
  for (;;) {
    errno = 0;
    const dirent* child = readdir(stream.get());
    if (child == nullptr && errno != 0) throw_errno(path);
    if (child == nullptr) break;
    const std::string_view name = child->d_name;
    if (name != "." && name != "..") children.push_back({std::string(name)});
  }
  std::ranges::sort(children, {}, &Child::name);

  constexpr std::size_t worth_threads = 2000;
  parallel_for(children.size(), children.size() < worth_threads ? 1 : 0, [&](std::size_t index, unsigned) {
    Child& child = children[index];
    struct stat info {};
    if (fstatat(dirfd(stream.get()), child.name.c_str(), &info, 0) != 0) child.error = errno;
    child.size = info.st_size;
    child.mode = info.st_mode;
  });

  Folder folder{.path = as_folder(path), .real_path = fs::canonical(path)};
  folder.files.reserve(children.size());
  for (Child& child : children) {
    if (S_ISREG(child.mode)) {
      folder.files.push_back({.path = folder.path + child.name, .size = child.size});
    } else if (S_ISDIR(child.mode)) {
      folder.subfolders.push_back(std::move(child.name));
    } else {
      folder.skipped.push_back(
          {folder.path + child.name, child.error == 0        ? "not a regular file"
                                     : child.error == ENOENT ? "a broken symlink"
                                     : child.error == ELOOP  ? "a symlink loop"
                                                             : std::generic_category().message(child.error)});
    }
  }
  return folder;
}

}  // namespace fzt

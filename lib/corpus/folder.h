#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fzt/corpus/input.h"

namespace fzt {

/// One level of a folder, on disk or in a zip file, sorted by name.
struct Folder {
  /// As the user would spell it, ending in a slash.
  std::string path;
  /// The same without symlinks or dots, and with no final slash: one value for each folder.
  std::string real_path;
  std::vector<Input> files;
  /// Names only.
  std::vector<std::string> subfolders;
  std::vector<Skipped> skipped;

  bool has_file(std::string_view name) const;
  bool has_subfolder(std::string_view name) const;

  using NameTest = std::function<bool(std::string_view name)>;
  /// Removes the matches. With a `reason`, they are added to `skipped`.
  void drop_files(const NameTest& matches, std::string_view reason = {});
  void drop_subfolders(const NameTest& matches, std::string_view reason = {});
  /// Moves every file, and every other subfolder, to `skipped`.
  void keep_only_subfolders(const NameTest& matches, std::string_view reason);
};

/// Follows symlinks. What is neither a file nor a folder goes to `skipped`. Throws Error.
Folder read_folder(const std::string& path);

/// Left by file managers, version control and fzt's own unfinished writes.
bool is_litter(std::string_view name);
bool is_readme(std::string_view name);

/// `path` with a final slash.
std::string as_folder(std::string_view path);

}  // namespace fzt

#pragma once

#include <map>
#include <memory>
#include <string>

#include "fzt/base/file.h"
#include "fzt/base/monitor.h"
#include "fzt/corpus/folder.h"

namespace fzt {

/// Whether a path has the extension of a zip file.
inline bool is_zip_name(std::string_view path) { return path.ends_with(".zip") || path.ends_with(".ZIP"); }

/// Every folder of a zip file, by its Folder::path. Nothing is extracted: a member's name is only a label.
/// Throws Error for a damaged file, or one beyond the limits.
std::map<std::string, Folder> read_zip(const std::string& path);

/// Builds a zip file whose bytes depend only on what is added. Nothing appears at `path` before finish().
class ZipWriter {
 public:
  explicit ZipWriter(const std::string& path);
  ~ZipWriter();

  void add(const std::string& name, ByteView contents);
  /// Never replaces a file. Throws Interrupted if the monitor says to stop.
  Created finish(const Monitor& monitor);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fzt

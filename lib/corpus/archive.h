#pragma once

#include <map>
#include <memory>
#include <string>

#include "fzt/corpus/folder.h"

namespace fzt {

/// Every folder of a zip file, by its Folder::path. Nothing is extracted: a member's name is only a label.
/// Throws Error for a damaged file, or one beyond the limits.
std::map<std::string, Folder> read_zip(const std::string& path);

/// Builds a zip file whose bytes depend only on what is added. Nothing appears at `path` before finish().
class ZipWriter {
 public:
  explicit ZipWriter(const std::string& path);
  ~ZipWriter();

  void add(const std::string& name, ByteView contents);
  /// The path of the complete archive, which is beside `path` and lives as long as this object.
  /// Throws Interrupted if `stopped` turns true.
  std::string finish(const std::function<bool()>& stopped);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fzt

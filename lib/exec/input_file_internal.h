#pragma once

#include <string>

#include "fzt/base/descriptor.h"
#include "fzt/base/duration.h"
#include "fzt/base/file.h"

namespace fzt {

/// The target's private copy of an input, in a private folder. It can tell whether it was read.
class InputFile {
 public:
  explicit InputFile(const std::string& suffix);

  const TempFolder& folder() const { return folder_; }
  const std::string& path() const { return path_; }

  /// Makes a new file, whatever the target did to the last.
  void write(ByteView input);
  bool was_read() const;
  /// How long ago that first happened, to a few milliseconds; 0 if it has not.
  Duration time_since_read() const;

 private:
  TempFolder folder_;
  std::string path_;
  Descriptor file_;
};

}  // namespace fzt

#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "fzt/report/report.h"

namespace fzt {

/// The source files that reports name, each read once. Thread-safe.
class Sources {
 public:
  /// A path that does not exist as given is looked for, by ever shorter endings, under each of `roots`
  /// and the working directory: reports outlive checkouts, and Go names files by base name alone.
  explicit Sources(std::vector<std::string> roots = {});

  /// Where the file is on this machine; empty if it was not found.
  std::string locate(const std::string& file);
  /// The text of a line, counted from 1; empty if unknown. Valid while this object lives.
  std::string_view line(const std::string& file, std::uint32_t number);

  /// Fills in `function_line` from the source, and `function` too for Go and Rust, where they are unknown.
  void find_function(Frame& frame);

 private:
  struct File {
    std::string path;
    std::string text;
    std::vector<std::string_view> lines;
  };
  const File& load(const std::string& file);

  std::vector<std::string> roots_;
  std::mutex mutex_;
  std::map<std::string, File> files_;
};

}  // namespace fzt

#pragma once

#include <string>
#include <string_view>

#include "fzt/base/text.h"

namespace fzt {

/// A target's output in bounded memory: its start, the first report in it, and its end.
class Capture {
 public:
  void append(std::string_view text);
  bool holds(std::string_view text) const { return contains(kept_, text) || contains(window_, text); }
  /// Returns what was kept, and starts afresh.
  std::string take();

 private:
  std::string kept_;
  std::string window_;
  bool has_report_ = false;
};

}  // namespace fzt

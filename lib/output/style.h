#pragma once

#include <string>
#include <string_view>

#include "fzt/base/text.h"

namespace fzt {

enum class Colour { none = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

/// How results are written as text.
struct Style {
  bool colour = false;
  bool verbose = false;

  /// `text` made printable, in a colour if colour is on.
  std::string paint(Colour with, std::string_view text) const {
    if (!colour || with == Colour::none) return printable(text);
    return "\033[" + std::to_string(static_cast<int>(with)) + "m" + printable(text) + "\033[0m";
  }
};

}  // namespace fzt

#pragma once

#include <fmt/core.h>

#include "fzt/output/style.h"
#include "fzt/signature/signature.h"

/// Words shared by the commands that study one input's bug.
namespace fzt {

inline std::string bug_line(const Signature& signature, const std::string& cause, const Style& style) {
  return fmt::format("{}  {} in {}", style.paint(Colour::yellow, signature.id),
                     style.paint(Colour::red, cause), style.paint(Colour::bold, describe(signature.place)));
}

inline std::string does_not_fail(const std::string& input, std::size_t runs, std::string_view verb) {
  return fmt::format(
      "{} does not fail in {}, so there is nothing to {}.\n"
      "For a failure that is not a crash, give --exit-code N or --match REGEX.\n",
      printable(input), counted(runs, "run"), verb);
}

}  // namespace fzt

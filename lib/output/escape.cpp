#include <fmt/format.h>

#include "fzt/base/text.h"
#include "fzt/output/escape_internal.h"

namespace fzt {

std::string without_tabs(std::string_view line) {
  return fmt::format("{}", fmt::join(split(line, '\t'), "    "));
}

std::string xml_text(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    if (contains("<>&\"'", {&c, 1})) {
      out += fmt::format("&#{};", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace fzt

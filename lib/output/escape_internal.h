#pragma once

#include <string>
#include <string_view>

namespace fzt {

/// Source code and Go's stacks are indented with tabs, which printable() would escape.
std::string without_tabs(std::string_view line);
/// Printable, and safe between tags and in a quoted attribute of HTML or XML.
std::string xml_text(std::string_view text);

}  // namespace fzt

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "fzt/base/text.h"
#include "fzt/signature/place_internal.h"
#include "fzt/symbolize/sources.h"

namespace fzt {

std::string function_key(const Frame& frame) {
  static const RE2 go_detail(R"(^[^.]*\.|(?:\.func\d+|\.\d+|\.gowrap\d+|-range\d+)+$|[(*)])");
  if (frame.function.empty()) return frame.file.empty() ? fmt::format("+{:#x}", frame.offset) : "?";
  std::string name = frame.function;
  // Closures are numbered in order, so they count as their enclosing function.
  if (frame.file.ends_with(".go") && contains(name, ".")) RE2::GlobalReplace(&name, go_detail, "");
  // Only the last part of a Rust path is the same in a symbol, a backtrace and the source.
  if (frame.file.ends_with(".rs")) {
    name = name.substr(0, name.find("::{closure}"));
    name.erase(0, name.rfind(':') + 1);
  }
  return name;
}

std::string key_of_place(Frame frame, bool with_line, Sources& sources, Tie& tie) {
  sources.find_function(frame);
  const std::string function = function_key(frame);
  const std::string_view file = base_name(frame.file);
  if (frame.file.empty()) {
    if (with_line || frame.function.empty()) tie = Tie::build;
    return with_line && !frame.function.empty() ? fmt::format("{}+{:#x}", function, frame.function_offset)
                                                : function;
  }
  // Lambdas have no names, and compilers disagree on where they start.
  if (contains(function, "{lambda}")) {
    const std::string_view text = trim(sources.line(frame.file, frame.line));
    if (!text.empty()) return fmt::format("{{lambda}} in {}: {}", file, with_line ? text : "");
    frame.function_line = 0;
  }
  if (!with_line || frame.line == 0) return fmt::format("{} in {}", function, file);
  if (frame.function_line != 0) {
    return fmt::format("{} in {}, line {:+}", function, file,
                       static_cast<std::int64_t>(frame.line) - frame.function_line);
  }
  tie = std::max(tie, Tie::line);
  return fmt::format("{} in {}:{}", function, file, frame.line);
}

}  // namespace fzt

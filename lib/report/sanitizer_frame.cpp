#include <re2/re2.h>

#include <charconv>
#include <optional>

#include "fzt/base/text.h"
#include "fzt/report/dialects_internal.h"
#include "fzt/report/names.h"

namespace fzt {
namespace {

/// If `text` ends in OPEN...")", removes that and returns what was inside.
std::optional<std::string_view> take_suffix(std::string_view& text, std::string_view open) {
  if (!text.ends_with(')')) return std::nullopt;
  const std::size_t at = text.rfind(open);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view inside = text.substr(at + open.size(), text.size() - at - open.size() - 1);
  text = trim(text.substr(0, at));
  return inside;
}

void take_module(std::string_view& text, Frame& frame) {
  std::string_view rest = text;
  const auto offset = take_suffix(rest, "+0x");
  // A path may itself hold parentheses, so the opening one is known by what follows it.
  std::size_t open = rest.starts_with('(') ? 0 : rest.rfind(" (/");
  if (open == std::string_view::npos) open = rest.rfind(" (");
  if (!offset || open == std::string_view::npos) return;
  frame.module = rest.substr(rest.find('(', open) + 1);
  std::from_chars(offset->data(), offset->data() + offset->size(), frame.offset, 16);
  text = trim(rest.substr(0, open));
}

}  // namespace

Frame parse_sanitizer_frame(std::string_view text) {
  static const RE2 with_source(R"((.*?) +((?:/|\.\.?/).*?|[^ ]+?)(?::(\d+)(?::\d+)?))");
  static const RE2 with_file(R"((.*?) +(?:<null>|\(<unknown module>\)|[^ ]*[/.][^ ()<>]*))");
  Frame frame;
  if (const auto id = take_suffix(text, "(BuildId: ")) frame.build_id = *id;
  take_module(text, frame);
  if (text.starts_with("in ")) text.remove_prefix(3);
  if (text.empty() || text.starts_with("<null>") || text.starts_with("(<unknown")) return frame;
  std::string function(text);
  if (!RE2::FullMatch(text, with_source, &function, &frame.file, &frame.line)) {
    frame.file.clear();
    if (!RE2::FullMatch(text, with_file, &function)) function = text;
  }
  frame.function = plain_function_name(function);
  return frame;
}

}  // namespace fzt

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fzt {

/// Text that is safe on one line of a terminal or a report: control characters, direction overrides and
/// invalid UTF-8 become \xNN.
std::string printable(std::string_view text);

/// One shell word that gives exactly `word` when pasted, and is itself printable.
std::string shell_word(std::string_view word);
std::string shell_command(const std::vector<std::string>& argv);

/// A path that no program will take for an option.
inline std::string as_operand(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

/// "1 input", "2 inputs"; `several` is for irregular nouns.
std::string counted(std::size_t count, std::string_view one, std::string_view several = {});

/// Whether `text` is exactly `digits` lowercase hex digits.
inline bool is_hex(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
/// At most `limit` bytes of `text`, and "..." if there was more.
std::string clipped(std::string_view text, std::size_t limit);
std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
/// What follows the last slash.
std::string_view base_name(std::string_view path);
/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The last line that is not blank, trimmed.
std::string_view last_line(std::string_view text);
/// Lines without their LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);

}  // namespace fzt

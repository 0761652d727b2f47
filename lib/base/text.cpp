#include "fzt/base/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "fzt/base/utf8_internal.h"

namespace fzt {
namespace {

/// The length of the visible character that starts `text`, or 0.
std::size_t visible_length(std::string_view text) {
  if (text[0] >= ' ' && text[0] <= '~') return 1;
  const DecodedRune rune = first_rune(text);
  const utf8proc_category_t category = category_of(rune.value);
  const bool hidden = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
                      category == UTF8PROC_CATEGORY_CN || category == UTF8PROC_CATEGORY_ZL ||
                      category == UTF8PROC_CATEGORY_ZP;
  return hidden ? 0 : rune.length;
}

/// Backslashes the characters in `special`, and writes what is not visible by `byte_format`.
std::string escape_hidden(std::string_view text, std::string_view special, std::string_view byte_format) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = visible_length(text);
    if (length == 0) {
      out += fmt::format(fmt::runtime(byte_format), static_cast<std::uint8_t>(text[0]));
    } else {
      if (special.find(text[0]) != std::string_view::npos) out += '\\';
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

}  // namespace

std::string printable(std::string_view text) { return escape_hidden(text, "", "\\x{:02x}"); }

std::string shell_word(std::string_view word) {
  const auto plain = [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) || std::string_view("_-./:,+=@%").find(c) != std::string::npos;
  };
  if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, plain)) return std::string(word);
  if (printable(word) != word) return "$'" + escape_hidden(word, "\\'", "\\{:03o}") + "'";
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string shell_command(const std::vector<std::string>& argv) {
  std::string line;
  for (const std::string& word : argv) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::string counted(std::size_t count, std::string_view one, std::string_view several) {
  if (count == 1) return fmt::format("1 {}", one);
  return several.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, several);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n\v\f";
  const std::size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return text.substr(text.size());
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string_view last_line(std::string_view text) {
  text = trim(text);
  return trim(text.substr(text.rfind('\n') + 1));
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::string clipped(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && (text[limit] & 0xc0) == 0x80) --limit;
  return std::string(text.substr(0, limit)) + "...";
}

}  // namespace fzt

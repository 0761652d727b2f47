#include "fzt/symbolize/sources.h"

#include <re2/re2.h>
#include <unistd.h>

#include "fzt/base/file.h"
#include "fzt/base/text.h"

namespace fzt {
namespace {

/// Saved logs name any path they like, so only what looks like source code is opened.
bool is_source_file(const std::string& path) {
  static const RE2 extension(
      R"(\.(?i:c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tcc|def|m|mm|go|rs|y|l|s|zig|swift)$)");
  constexpr std::uintmax_t largest = 64 << 20;
  std::error_code error;
  return RE2::PartialMatch(path, extension) && fs::is_regular_file(path, error) &&
         fs::file_size(path, error) <= largest && access(path.c_str(), R_OK) == 0;
}

std::string search_roots(const std::string& file, const std::vector<std::string>& roots) {
  if (file.starts_with('/') && is_source_file(file)) return file;
  for (std::size_t start = 0;;) {
    for (const std::string& root : roots) {
      std::string path = (fs::path(root + '/' + file.substr(start))).lexically_normal();
      if (is_source_file(path)) return path;
    }
    start = file.find('/', start);
    if (start++ == std::string::npos) return {};
  }
}

/// Whether `line` opens the definition of the C or C++ function `name`, rather than calling it.
bool defines(std::string_view line, std::string_view name) {
  static const RE2 declarator(
      R"(^(?:\s*[\w:<>,*&\[\]()~" ]*[\w>*&\])][\s*&]+(?:[\w<>]+::)*|(?:[\w<>]+::)*)$)");
  static const RE2 statement(R"(\b(?:return|if|else|while|for|case|do|throw|new)\b)");
  const std::size_t at = line.find(std::string(name) + '(');
  if (at == std::string_view::npos) return false;
  const re2::StringPiece before(line.data(), at);
  return RE2::FullMatch(before, declarator) && !RE2::PartialMatch(before, statement) &&
         !trim(line).ends_with(';');
}

}  // namespace

Sources::Sources(std::vector<std::string> roots) : roots_(std::move(roots)) { roots_.emplace_back("."); }

const Sources::File& Sources::load(const std::string& file) {
  const std::lock_guard lock(mutex_);
  const auto [entry, fresh] = files_.try_emplace(file);
  File& source = entry->second;
  if (fresh) source.path = search_roots(file, roots_);
  if (fresh && !source.path.empty()) {
    source.text = read_file(source.path);
    source.lines = split_lines(without_bom(source.text));
  }
  return source;
}

std::string Sources::locate(const std::string& file) { return load(file).path; }

std::string_view Sources::line(const std::string& file, std::uint32_t number) {
  const File& source = load(file);
  return number >= 1 && number <= source.lines.size() ? source.lines[number - 1] : std::string_view();
}

void Sources::find_function(Frame& frame) {
  if (frame.function_line != 0 || frame.line == 0) return;
  static const RE2 go_function(R"(^(?:func\s+(?:\([^)]*?\*?(\w+)(?:\[[^\]]*\])?\)\s*)?|var\s+)([\pL\w]+))");
  static const RE2 rust_function(R"(^[^/]*?\b()(?:fn\s+(\w+)|fuzz_target!))");
  const RE2* pattern = frame.file.ends_with(".go")   ? &go_function
                       : frame.file.ends_with(".rs") ? &rust_function
                                                     : nullptr;
  const std::string_view own_name = std::string_view(frame.function).substr(frame.function.rfind(':') + 1);
  if (pattern == nullptr && own_name.empty()) return;

  const File& source = load(frame.file);
  if (frame.line > source.lines.size()) return;
  for (std::uint32_t number = frame.line; number >= 1; --number) {
    const std::string_view text = source.lines[number - 1];
    std::string receiver;
    std::string name;
    if (pattern != nullptr ? RE2::PartialMatch(text, *pattern, &receiver, &name) : defines(text, own_name)) {
      // A file of the same name may be another one.
      if (text.starts_with("func") && !frame.function.empty() && !contains(frame.function, name)) return;
      frame.function_line = number;
      if (frame.function.empty())
        frame.function = receiver.empty() ? name : receiver.append(".").append(name);
      return;
    }
  }
}

}  // namespace fzt

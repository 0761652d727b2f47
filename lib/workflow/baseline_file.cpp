#include <fmt/core.h>
#include <toml++/toml.h>

#include <sstream>

#include "fzt/base/file.h"
#include "fzt/workflow/baseline.h"
#include "fzt/workflow/enum_names_internal.h"

namespace fzt {
namespace {

constexpr std::uint32_t kBaselineFormat = 1;
/// The TOML parser recurses once for each part of a dotted key.
constexpr std::size_t kLongestBaselineLine = 32 << 10;

/// Reads a parsed baseline. Unknown keys are errors, since an update would drop them.
class BaselineReader {
 public:
  void read(const toml::table& document, Baseline& baseline) {
    if (document.empty()) return;
    const toml::node* format = document.get("format");
    if (format == nullptr) throw Error("not a baseline: it has no 'format = 1'");
    if (const std::uint32_t version = number(*format); version != kBaselineFormat) {
      throw Error(fmt::format("baseline format {} is unknown to this fzt; install a newer one", version));
    }
    for (const auto& [key, value] : document) {
      visit(value);
      if (key == "signature") {
        baseline.signature_version = static_cast<int>(number(value));
      } else if (key == "key") {
        baseline.key = enum_named<KeyDetail>(text(value));
      } else if (key == "bug" || key == "retired") {
        for (const toml::node& item : list(value)) baseline.entries.push_back(entry(item, key == "retired"));
      } else if (key != "format") {
        throw Error(fmt::format("unknown key '{}'", key.str()));
      }
    }
  }

  /// Of the value that was read last.
  std::uint32_t line() const { return line_; }

 private:
  const toml::node& visit(const toml::node& node) {
    line_ = node.source().begin.line;
    return node;
  }

  template <class Kind>
  const auto& expect(const toml::node& node, std::string_view what) {
    const auto* value = visit(node).template as<Kind>();
    if (value == nullptr) throw Error(fmt::format("expected {}", what));
    return *value;
  }
  const std::string& text(const toml::node& node) {
    return expect<std::string>(node, "text in quotes").get();
  }
  const toml::array& list(const toml::node& node) { return expect<toml::array>(node, "a list"); }
  std::uint32_t number(const toml::node& node) {
    const std::int64_t value = expect<std::int64_t>(node, "a number").get();
    if (value < 0 || value > UINT32_MAX) throw Error("the number is out of range");
    return static_cast<std::uint32_t>(value);
  }

  Sighting sighting(const toml::node& node) {
    const std::vector<std::string_view> words = split(text(node), ' ');
    if (words.size() != 3) throw Error("expected \"ID PATH-ID EVIDENCE\"");
    return {checked_id(words[0]), checked_id(words[1]), enum_named<Evidence>(words[2])};
  }

  BaselineEntry entry(const toml::node& node, bool retired) {
    BaselineEntry entry{.retired = retired};
    for (const auto& [key, value] : expect<toml::table>(node, "a [[bug]] table")) {
      visit(value);
      if (key == "id") {
        entry.id = checked_id(text(value));
      } else if (key == "site") {
        entry.site = checked_id(text(value));
      } else if (key == "kind" || key == "note") {
        (key == "kind" ? entry.kind : entry.note) = text(value);
      } else if (key == "function" || key == "file") {
        (key == "file" ? entry.file : entry.function) = text(value);
      } else if (key == "line" || key == "function_line") {
        (key == "line" ? entry.line : entry.function_line) = number(value);
      } else if (key == "paths") {
        for (const toml::node& item : list(value)) entry.paths.push_back(sighting(item));
      } else {
        throw Error(fmt::format("unknown key '{}'; remarks go in 'note'", key.str()));
      }
    }
    visit(node);
    if (entry.id.empty()) throw Error("this entry has no id");
    return entry;
  }

  std::uint32_t line_ = 1;
};

std::string toml_string(const std::string& text) {
  std::ostringstream out;
  const toml::value<std::string> value(text);
  out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string format_baseline_entry(const BaselineEntry& entry) {
  std::string out = fmt::format("\n[[{}]]\nid = \"{}\"\nnote = {}\n", entry.retired ? "retired" : "bug",
                                entry.id, toml_string(entry.note));
  const auto add_text = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) out += fmt::format("{} = {}\n", key, toml_string(value));
  };
  add_text("kind", entry.kind);
  add_text("function", entry.function);
  add_text("file", entry.file);
  if (entry.line != 0) out += fmt::format("line = {}\n", entry.line);
  if (entry.function_line != 0) out += fmt::format("function_line = {}\n", entry.function_line);
  add_text("site", entry.site);
  if (entry.paths.empty()) return out;
  out += "paths = [\n";
  for (const Sighting& path : entry.paths) {
    out += fmt::format("  \"{} {} {}\",\n", path.id, path.path_id, enum_name(path.evidence));
  }
  return out + "]\n";
}

}  // namespace

Baseline parse_baseline(std::string_view text, const std::string& name) {
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (line.size() > kLongestBaselineLine) {
      throw Error(fmt::format("{}:{}: the line is longer than {} bytes", name, number, kLongestBaselineLine));
    }
  }
  Baseline baseline{.name = name};
  BaselineReader reader;
  try {
    reader.read(toml::parse(text), baseline);
  } catch (const toml::parse_error& error) {
    throw Error(
        fmt::format("{}:{}: not a baseline: {}", name, error.source().begin.line, error.description()));
  } catch (const Error& error) {
    throw Error(fmt::format("{}:{}: {}", name, reader.line(), error.what()));
  }
  return baseline;
}

Baseline read_baseline(const std::string& path) { return parse_baseline(read_file(path), path); }

std::string format_baseline(const Baseline& baseline) {
  std::string out = fmt::format(
      "# Known bugs, for fzt --baseline. Write remarks in `note`: an update keeps notes, not comments.\n"
      "format = {}\nsignature = {}\nkey = \"{}\"\n",
      kBaselineFormat, static_cast<std::uint32_t>(baseline.signature_version), enum_name(baseline.key));
  for (const bool retired : {false, true}) {
    for (const BaselineEntry& entry : baseline.entries) {
      if (entry.retired == retired) out += format_baseline_entry(entry);
    }
  }
  return out;
}

}  // namespace fzt

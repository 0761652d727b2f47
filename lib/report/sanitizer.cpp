// The sanitizers of clang and gcc, libFuzzer, and fzt's agent, which all share one way to print a stack.

#include <fmt/core.h>
#include <re2/re2.h>

#include <charconv>
#include <optional>

#include "fzt/agent/protocol.h"
#include "fzt/base/text.h"
#include "fzt/report/dialects_internal.h"

namespace fzt {
namespace {

constexpr KindSign kUndefinedBehaviours[] = {
    {"division by zero", "division-by-zero"},
    {"integer overflow", "integer-overflow"},
    {"negation of", "integer-overflow"},
    {"division of", "integer-overflow"},
    {"shift", "invalid-shift"},
    {"out of bounds for type", "index-out-of-bounds"},
    {"insufficient space", "insufficient-object-size"},
    {"misaligned address", "misaligned-pointer"},
    {"null pointer passed", "null-argument"},
    {"applying ", "pointer-overflow"},
    {"pointer index expression", "pointer-overflow"},
    {"unsigned offset", "pointer-overflow"},
    {"null pointer", "null-dereference"},
    {"outside the range of representable", "float-cast-overflow"},
    {"not a valid value", "invalid-value"},
    {"implicit conversion", "implicit-conversion"},
    {"unreachable", "unreachable"},
    {"end of a value-returning function", "missing-return"},
    {"does not point to an object", "bad-cast"},
};

/// The kinds that a header spells in several words. Any other is its first word.
constexpr KindSign kWordyKinds[] = {
    {"detected memory leaks", "memory-leak"},
    {"attempting double-free", "double-free"},
    {"attempting free", "bad-free"},
    {"attempting to call", "bad-free"},
    {"requested allocation size", "allocation-size-too-big"},
    {"parameters overflow", "allocation-size-too-big"},
    {"out of memory", "out-of-memory"},
    {"rss limit", "out-of-memory"},
    {"failed to allocate", "out-of-memory"},
    {"data race", "data-race"},
    {"thread leak", "thread-leak"},
    {"deadly signal", "deadly-signal"},
    {"fuzz target exited", "exit"},
    {"overwrites its const input", "overwrites-const-input"},
};

/// Reads the lines of one report, from its header on.
class ReportReader {
 public:
  explicit ReportReader(Mention& mention) : mention_(mention), report_(mention.report) {}

  /// Reads line number `index`; false if it is the report's last.
  bool read(std::string_view line, std::size_t index) {
    const bool is_frame = read_frame(line);
    const bool is_last = !is_frame && contains(line, "SUMMARY: ");
    if (is_frame || is_last) {
      mention_.end = index + 1;
    } else {
      read_caption(line);
    }
    return !is_last;
  }

 private:
  bool read_frame(std::string_view line) {
    static const RE2 numbered(R"(#\d+ +(?:0x[0-9a-f]+ *)?)");
    const std::size_t hash = line.find('#');
    if (hash == std::string_view::npos || (hash > 0 && line[hash - 1] != ' ' && line[hash - 1] != '\t'))
      return false;
    re2::StringPiece rest(line.data() + hash, line.size() - hash);
    if (!RE2::Consume(&rest, numbered)) return false;
    std::string_view text = trim({rest.data(), rest.size()});
    const bool marked = text.ends_with(agent::kFrameMark);
    if (marked) text = trim(text.substr(0, text.size() - agent::kFrameMark.size()));
    if (marked && !mention_.marked) {
      // Whatever came before is the target's own output.
      report_.stack.clear();
      mention_.marked = true;
    }
    if (marked != mention_.marked) return false;
    if (line.substr(hash).starts_with("#0 ") && stack_ != nullptr && !stack_->empty()) stack_ = nullptr;
    if (stack_ != nullptr) stack_->push_back(parse_sanitizer_frame(text));
    return true;
  }

  /// A line between stacks says what the next one is, or where the address lies.
  void read_caption(std::string_view line) {
    static const RE2 access(R"((?:READ|WRITE) of size \d+)");
    static const RE2 located(
        R"(is located (\d+) bytes (to the right of|after|to the left of|before|inside of) (?:global variable '([^']*)')?)");
    static const RE2 variable(R"('([^']*)'.* <== Memory access at offset (\d+) )");
    static const RE2 bounds(R"(\[(\d+), (\d+)\) ')");
    std::uint64_t distance = 0;
    std::string side;
    if (contains(line, "is located") &&
        RE2::PartialMatch(line, located, &distance, &side, &report_.variable)) {
      report_.placement = side == "inside of"
                              ? Placement::inside
                              : placement_at(side == "after" || contains(side, "right"), distance);
    } else if (std::uint64_t at = 0, begin = 0, end = 0;
               contains(line, "<==") && RE2::PartialMatch(line, variable, &report_.variable, &at) &&
               RE2::PartialMatch(line, bounds, &begin, &end)) {
      report_.placement =
          at < begin ? placement_at(false, begin - at) : placement_at(true, at - std::min(at, end));
    } else if (contains(line, "freed by thread")) {
      stack_ = &report_.freed;
    } else if (contains(line, "allocated by thread") || contains(line, "is located in stack of") ||
               contains(line, "was created by")) {
      stack_ = &report_.allocated;
    } else if (contains(line, "Previous ") && contains(line, " of size ")) {
      stack_ = report_.kind == "data-race" ? &report_.raced : &report_.freed;
    } else if (const std::size_t leak = line.find("irect leak of ");
               leak != std::string_view::npos && report_.message.empty()) {
      report_.message =
          "leak" + std::string(line.substr(leak + 10, line.find(" allocated from") - leak - 10));
    } else if (re2::StringPiece found; report_.message.empty() && contains(line, " of size ") &&
                                       access.Match(line, 0, line.size(), RE2::UNANCHORED, &found, 1)) {
      report_.message = found.as_string();
    } else if (contains(line, "a high value address")) {
      report_.message = "on a wild address";
    }
  }

  static Placement placement_at(bool after, std::uint64_t distance) {
    constexpr std::uint64_t reach = 64;
    return after && distance == 0 ? Placement::just_past
           : distance < reach     ? Placement::near
                                  : Placement::unknown;
  }

  Mention& mention_;
  CrashReport& report_;
  Stack* stack_ = &report_.stack;
};

std::optional<Mention> parse_undefined_behaviour(std::string_view line) {
  static const RE2 header(R"((?:(\S+?):(\d+)(?::\d+)?|\)|<unknown>): runtime error: (.*))");
  Mention mention{.role = Mention::Role::recoverable};
  LoggedLine logged;
  std::string number;
  if (!RE2::PartialMatch(line, header, &logged.place.file, &number, &mention.report.message) ||
      logged.place.file.ends_with(".go")) {
    return std::nullopt;
  }
  std::from_chars(number.data(), number.data() + number.size(), logged.place.line);
  mention.report.kind = kind_by_sign(mention.report.message, kUndefinedBehaviours, "undefined-behavior");
  if (logged.place.line != 0) mention.report.logged.push_back(logged);
  return mention;
}

std::optional<Mention> parse_header(std::string_view line) {
  if (contains(line, ": runtime error: ")) return parse_undefined_behaviour(line);
  if (!contains(line, "ERROR: ") && !contains(line, "WARNING: ")) return std::nullopt;
  static const RE2 header(R"((?:ERROR|WARNING): (\w+Sanitizer|libFuzzer|fzt):? (.*))");
  static const RE2 address(R"( on (?:unknown )?address (?:0x([0-9a-f]+))?)");
  std::string tool;
  std::string rest;
  if (!RE2::PartialMatch(line, header, &tool, &rest)) return std::nullopt;
  if (contains(line, "WARNING: ") && tool != "MemorySanitizer" && tool != "ThreadSanitizer")
    return std::nullopt;

  Mention mention;
  CrashReport& report = mention.report;
  report.kind = kind_by_sign(rest, kWordyKinds, std::string_view(rest).substr(0, rest.find_first_of(" :")));
  std::uint64_t number = 0;
  const bool has_address = RE2::PartialMatch(rest, address, RE2::Hex(&number));
  if (report.kind == "SEGV" || report.kind == "BUS") {
    report.message = !has_address || number == ~0ULL ? "on a wild address"
                     : number < 4096                 ? "on a null pointer"
                                                     : fmt::format("on address {:#x}", number);
  } else if (tool == "fzt" && report.kind == "out-of-memory") {
    report.message = fmt::format("(malloc({}))", number);
  } else if (tool == "libFuzzer" && (report.kind == "out-of-memory" || report.kind == "timeout")) {
    report.message = trim(rest.substr(report.kind.size()));
  }
  if (tool == "ThreadSanitizer" && contains(line, "WARNING: ")) mention.role = Mention::Role::recoverable;
  if (report.kind == "sample") mention.role = Mention::Role::sample;
  if (report.kind == "unwinding") mention.role = Mention::Role::unwinding;
  return mention;
}

}  // namespace

void find_sanitizer_reports(Lines lines, std::vector<Mention>& found) {
  for (std::size_t i = 0; i < lines.size();) {
    std::optional<Mention> mention = parse_header(lines[i]);
    if (!mention) {
      ++i;
      continue;
    }
    if (i > 0 && contains(lines[i - 1], "NOTE: fzt: the program handles"))
      mention->role = Mention::Role::handled;
    mention->first = i;
    mention->end = ++i;
    ReportReader reader(*mention);
    for (bool more = true; more && i < lines.size() && !parse_header(lines[i]); ++i) {
      more = reader.read(lines[i], i);
    }
    found.push_back(std::move(*mention));
  }
}

}  // namespace fzt

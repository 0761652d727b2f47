// Joins what the dialects find: which reports describe one failure, and which to believe.

#include "fzt/report/parse.h"

#include <re2/re2.h>

#include <algorithm>

#include "fzt/agent/protocol.h"
#include "fzt/base/text.h"
#include "fzt/report/dialects_internal.h"

namespace fzt {
namespace {

using Role = Mention::Role;

/// How far before an abort its reason is looked for, and after a panic its abort.
constexpr std::size_t kNearbyLines = 12;

bool is_abort(const CrashReport& report) {
  return report.kind == "ABRT" || report.kind == "deadly-signal" || report.kind == "ILL" ||
         report.kind == "TRAP";
}

std::vector<Mention> find_reports(Lines lines) {
  std::vector<Mention> found;
  for (const auto dialect : {find_sanitizer_reports, find_go_reports, find_rust_reports})
    dialect(lines, found);
  std::ranges::stable_sort(found, {}, &Mention::first);
  return found;
}

/// Takes the reason for an abort from the lines before its report.
void explain_abort(Lines lines, Mention& mention) {
  static const RE2 assertion(
      R"(Assertion [`'](.*)' failed|(?:Check|CHECK) failed: (.*?)(?: \(.* vs\. .*)?$)");
  static const RE2 exception(
      R"(terminate called after throwing an instance of '(.*)'|uncaught exception of type ([^ ]+?):?(?: |$))");
  static const RE2 source(R"(([\w+-]+\.(?:c|cc|cpp|cxx|h|hh|hpp))[:(](\d+))");
  static const RE2 noise(R"(^=*$|Sanitizer:DEADLYSIGNAL|^Running: |^Reading \d+ bytes)");
  CrashReport& report = mention.report;
  std::string what;
  for (std::size_t i = mention.first; i-- > 0 && i + kNearbyLines > mention.first;) {
    std::string one;
    std::string other;
    if (RE2::PartialMatch(lines[i], noise)) continue;
    if (report.last_words.empty()) {
      report.last_words = trim(lines[i]);
      if (Frame place; RE2::PartialMatch(lines[i], source, &place.file, &place.line))
        report.logged.push_back({place});
    }
    if (const std::size_t at = lines[i].find("what():  "); at != std::string_view::npos)
      what = lines[i].substr(at + 9);
    const bool asserted = RE2::PartialMatch(lines[i], assertion, &one, &other);
    if (!asserted && !RE2::PartialMatch(lines[i], exception, &one, &other)) continue;
    report.kind = asserted ? "assertion" : "uncaught-exception";
    report.message = report.assertion = one + other;
    if (!what.empty()) report.message += ": " + what;
    mention.first = i;
    return;
  }
}

CrashReport finish(Lines lines, Mention mention) {
  if (is_abort(mention.report)) explain_abort(lines, mention);
  for (std::size_t i = mention.first; i < mention.end; ++i) {
    std::string_view line = lines[i];
    if (line.ends_with(agent::kFrameMark)) line.remove_suffix(agent::kFrameMark.size());
    mention.report.text.append(line).push_back('\n');
  }
  return std::move(mention.report);
}

/// A panic says what went wrong; the abort or unwinding that follows it has the stack.
void adopt_stack(Mention& panic, Mention& next) {
  if (panic.report.stack.empty()) panic.report.stack = std::move(next.report.stack);
  panic.end = std::max(panic.end, next.end);
}

bool is_go(const Mention& mention) {
  return mention.role == Role::panic ? mention.report.logged.empty()
                                     : mention.report.kind == "data-race" && !mention.report.stack.empty() &&
                                           mention.report.stack[0].module.empty();
}

/// Chooses among the reports of one live run.
class Chooser {
 public:
  Chooser(std::vector<Mention>& found, const RunFacts& facts) : found_(found), facts_(facts) {}

  Mention* choose() {
    if (facts_.sampled) return sampled();
    Mention* fatal = first_marked(Role::fatal);
    // An abort or an exit may be no more than the end of a panic or of a signal handler.
    if (fatal != nullptr && !is_abort(fatal->report) && fatal->report.kind != "exit") return fatal;
    if (Mention* panic = last_panic(fatal)) return panic;
    if (Mention* handled = first_marked(Role::handled); handled != nullptr && facts_.ended_badly)
      return handled;
    if (fatal != nullptr) return fatal;
    if (Mention* recoverable = first_marked(Role::recoverable)) return recoverable;
    if (!facts_.ended_badly || (!facts_.go_test && facts_.exit_code != 66)) return nullptr;
    if (Mention* race = last([](const Mention& s) { return s.role == Role::recoverable && is_go(s); }))
      return race;
    return last([](const Mention& s) { return s.role == Role::test_failure; });
  }

 private:
  template <class Predicate>
  Mention* last(Predicate wanted) {
    const auto at = std::find_if(found_.rbegin(), found_.rend(), wanted);
    return at == found_.rend() ? nullptr : &*at;
  }

  Mention* first_marked(Role role) {
    const auto at =
        std::ranges::find_if(found_, [&](const Mention& s) { return s.marked && s.role == role; });
    return at == found_.end() ? nullptr : &*at;
  }

  /// Panics carry no mark, so they are believed only of a run that ended as their runtime ends one.
  Mention* last_panic(Mention* abort) {
    const bool signalled = facts_.exit_code < 0 || abort != nullptr;
    Mention* panic = last([&](const Mention& s) {
      if (s.role != Role::panic) return false;
      if (is_go(s)) return facts_.go_runtime && (facts_.exit_code == 2 || signalled);
      return facts_.rust_runtime && (facts_.exit_code == 101 || signalled);
    });
    if (panic == nullptr) return nullptr;
    Mention* unwinding = last([](const Mention& s) { return s.marked && s.role == Role::unwinding; });
    Mention* with_stack = unwinding != nullptr && unwinding->first > panic->first ? unwinding : abort;
    if (with_stack != nullptr) adopt_stack(*panic, *with_stack);
    return panic;
  }

  Mention* sampled() {
    Mention* first = nullptr;
    for (Mention& mention : found_) {
      const bool is_sample = mention.marked
                                 ? mention.role == Role::sample
                                 : facts_.go_runtime && is_go(mention) && mention.report.kind == "timeout";
      if (!is_sample || mention.report.stack.empty()) continue;
      if (first == nullptr) {
        first = &mention;
      } else {
        first->report.samples.push_back(std::move(mention.report.stack));
      }
    }
    return first;
  }

  std::vector<Mention>& found_;
  const RunFacts& facts_;
};

/// Removes terminal colours, and the timestamps and job names that CI systems put before each line.
std::string without_decoration(std::string_view log) {
  static const RE2 colour(R"(\x1b\[[0-9;?]*[A-Za-z]|\x1b\([A-Z])", RE2::Latin1);
  static const RE2 prefix(
      R"((?m)^(?:[^\t\n]+\t[^\t\n]+\t|[\w.-]+ +\| |Step #\d+[^:\n]*: )?)"
      R"((?:\xef\xbb\xbf)?(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\w{3} +\d+ )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?|\[ *\d+\.\d+\]) ?)",
      RE2::Latin1);
  std::string plain(without_bom(log));
  RE2::GlobalReplace(&plain, colour, "");
  RE2::GlobalReplace(&plain, prefix, "");
  std::ranges::replace(plain, '\r', '\n');
  // As a log is when copied from a terminal or a web page.
  static const RE2 hard_space(R"(\xc2\xa0)", RE2::Latin1);
  static const RE2 padding(R"((?m)[ \t]+$)", RE2::Latin1);
  RE2::GlobalReplace(&plain, hard_space, " ");
  RE2::GlobalReplace(&plain, padding, "");
  return plain;
}

}  // namespace

std::string_view kind_by_sign(std::string_view message, std::span<const KindSign> signs,
                              std::string_view otherwise) {
  const auto found =
      std::ranges::find_if(signs, [&](const KindSign& row) { return contains(message, row.sign); });
  return found == signs.end() ? otherwise : found->kind;
}

std::optional<CrashReport> parse_output(std::string_view output, const RunFacts& facts) {
  if (!facts.ended_badly && !contains(output, agent::kFrameMark)) return std::nullopt;
  const std::vector<std::string_view> lines = split_lines(output);
  std::vector<Mention> found = find_reports(lines);
  Mention* chosen = Chooser(found, facts).choose();
  if (chosen == nullptr) return std::nullopt;
  return finish(lines, std::move(*chosen));
}

std::vector<CrashReport> parse_log(std::string_view log) {
  const std::string plain = without_decoration(log);
  std::vector<std::string_view> lines = split_lines(plain);
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  std::vector<Mention> found = find_reports(lines);

  std::vector<CrashReport> reports;
  for (std::size_t i = 0; i < found.size(); ++i) {
    Mention& mention = found[i];
    const auto nearby = [&](std::size_t other) {
      return other < found.size() && found[other].first <= mention.end + kNearbyLines &&
             mention.first <= found[other].end + kNearbyLines;
    };
    if (mention.role == Role::test_failure) {
      // A test that panics or races fails too; that is one failure.
      const bool panics = nearby(i + 1) && found[i + 1].role == Role::panic && is_go(found[i + 1]);
      const auto races = [](const LoggedLine& line) {
        return line.message.starts_with("race detected during");
      };
      if (panics || std::ranges::any_of(mention.report.logged, races)) continue;
    }
    const bool ends_in_abort = mention.role == Role::panic && nearby(i + 1) && is_abort(found[i + 1].report);
    if (ends_in_abort) adopt_stack(mention, found[++i]);
    reports.push_back(finish(lines, mention));
  }
  return reports;
}

}  // namespace fzt

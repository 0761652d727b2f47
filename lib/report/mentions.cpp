#include <re2/re2.h>

#include <algorithm>

#include "fzt/agent/protocol.h"
#include "fzt/base/text.h"
#include "fzt/report/mentions_internal.h"

namespace fzt {
namespace {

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

}  // namespace

std::string_view kind_by_sign(std::string_view message, std::span<const KindSign> signs,
                              std::string_view otherwise) {
  const auto found =
      std::ranges::find_if(signs, [&](const KindSign& row) { return contains(message, row.sign); });
  return found == signs.end() ? otherwise : found->kind;
}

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

CrashReport finished_report(Lines lines, Mention mention) {
  if (is_abort(mention.report)) explain_abort(lines, mention);
  for (std::size_t i = mention.first; i < mention.end; ++i) {
    std::string_view line = lines[i];
    if (line.ends_with(agent::kFrameMark)) line.remove_suffix(agent::kFrameMark.size());
    mention.report.text.append(line).push_back('\n');
  }
  return std::move(mention.report);
}

void adopt_stack(Mention& panic, Mention& next) {
  if (panic.report.stack.empty()) panic.report.stack = std::move(next.report.stack);
  panic.end = std::max(panic.end, next.end);
}

bool is_go(const Mention& mention) {
  return mention.role == Mention::Role::panic
             ? mention.report.logged.empty()
             : mention.report.kind == "data-race" && !mention.report.stack.empty() &&
                   mention.report.stack[0].module.empty();
}

}  // namespace fzt

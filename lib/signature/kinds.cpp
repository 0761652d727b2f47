#include <re2/re2.h>

#include <algorithm>

#include "fzt/base/text.h"
#include "fzt/signature/kinds_internal.h"

namespace fzt {
namespace {

constexpr std::pair<std::string_view, std::string_view> kCoarseKinds[] = {
    {"heap-buffer-overflow", "out-of-bounds"},
    {"stack-buffer-overflow", "out-of-bounds"},
    {"stack-buffer-underflow", "out-of-bounds"},
    {"dynamic-stack-buffer-overflow", "out-of-bounds"},
    {"global-buffer-overflow", "out-of-bounds"},
    {"container-overflow", "out-of-bounds"},
    {"use-after-poison", "out-of-bounds"},
    {"unknown-crash", "out-of-bounds"},
    {"index-out-of-bounds", "out-of-bounds"},
    {"insufficient-object-size", "out-of-bounds"},
    {"negative-size-param", "out-of-bounds"},
    {"SEGV", "out-of-bounds"},
    {"BUS", "out-of-bounds"},
    {"heap-use-after-free", "use-after-free"},
    {"FPE", "division-by-zero"},
    {"ABRT", "abort"},
    {"ILL", "abort"},
    {"TRAP", "abort"},
    {"deadly-signal", "abort"},
    {"allocation-size-too-big", "out-of-memory"},
    {"calloc-overflow", "out-of-memory"},
};

}  // namespace

std::string coarse_kind(const CrashReport& report) {
  if (report.kind == "SEGV" && report.message == "on a null pointer") return "null-dereference";
  // A copy that runs far enough reaches its own source.
  if (report.kind.ends_with("-param-overlap")) return "out-of-bounds";
  const auto* row =
      std::ranges::find(kCoarseKinds, report.kind, &std::pair<std::string_view, std::string_view>::first);
  return row == std::end(kCoarseKinds) ? report.kind : std::string(row->second);
}

bool is_deliberate(const std::string& coarse) {
  return coarse == "abort" || coarse == "assertion" || coarse == "uncaught-exception" || coarse == "exit" ||
         coarse == "panic";
}

bool is_snapshot(const CrashReport& report) {
  return report.kind == "timeout" || (report.kind == "out-of-memory" && !contains(report.message, "malloc("));
}

std::string without_values(std::string message) {
  static const RE2 value(R"("[^"]*"|'[^']*'|\S*/|-?\b\d\w*)", RE2::Latin1);
  RE2::GlobalReplace(&message, value, "");
  return message.substr(0, 100);
}

std::string constant_part(const std::string& message) {
  static const RE2 opening(R"(^[^A-Za-z]*((?:[A-Za-z][A-Za-z_-]*:? ){0,3}[A-Za-z][A-Za-z_-]*)(?:[:,. ]|$))",
                           RE2::Latin1);
  std::string words;
  RE2::PartialMatch(message, opening, &words);
  return words;
}

}  // namespace fzt

#include "fzt/report/report.h"

#include <fmt/core.h>

#include "fzt/base/text.h"

namespace fzt {

std::string describe(const Frame& frame, bool full_path) {
  const auto shown = [&](std::string_view path) { return full_path ? path : base_name(path); };
  std::string where(shown(frame.file));
  if (!where.empty() && frame.line != 0) where += fmt::format(":{}", frame.line);
  if (where.empty() && !frame.module.empty())
    where = fmt::format("{}+{:#x}", shown(frame.module), frame.offset);
  if (frame.function.empty()) return where.empty() ? "(no stack)" : where;
  return where.empty() ? frame.function : frame.function + ' ' + where;
}

std::string cause_of(const CrashReport& report) {
  const std::string& message = report.message;
  if (message.empty()) return report.kind;
  const bool continues = message.starts_with("on ") || message.starts_with("with ") || message[0] == '(';
  return report.kind + (continues ? " " : ": ") + message;
}

}  // namespace fzt

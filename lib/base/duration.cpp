#include "fzt/base/duration.h"

#include <fmt/core.h>

#include <charconv>

#include "fzt/base/error.h"

namespace fzt {

Duration parse_duration(std::string_view text) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view unit = text.substr(rest - text.data());
  const double scale = unit == "ms"                  ? 1e3
                       : unit == "s" || unit.empty() ? 1e6
                       : unit == "m"                 ? 60e6
                       : unit == "h"                 ? 3600e6
                                                     : 0;
  const double micros = number * scale;
  if (error != std::errc() || !(micros >= 1 && micros < 1e15)) {
    throw Error(fmt::format("'{}' is not a duration; write it like 500ms, 2s or 1m", text));
  }
  return Duration(static_cast<std::int64_t>(micros));
}

std::string format_duration(Duration duration) {
  const double seconds = in_seconds(duration);
  if (seconds < 0.9995) return fmt::format("{:.3g}ms", seconds * 1e3);
  if (seconds < 120) return fmt::format("{:.3g}s", seconds);
  return seconds < 7200 ? fmt::format("{:.3g}m", seconds / 60) : fmt::format("{:.3g}h", seconds / 3600);
}

}  // namespace fzt

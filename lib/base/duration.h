#pragma once

#include <chrono>
#include <ctime>
#include <string>
#include <string_view>

namespace fzt {

using Duration = std::chrono::microseconds;
using Clock = std::chrono::steady_clock;

inline Duration elapsed_since(Clock::time_point start) {
  return std::chrono::duration_cast<Duration>(Clock::now() - start);
}
/// A file's time, counted from 1970.
inline Duration duration_of(const timespec& time) {
  return Duration(time.tv_sec * 1'000'000 + time.tv_nsec / 1000);
}
inline double in_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

/// "500ms", "2s", "1.5m", "1h"; a bare number is seconds. Throws Error.
Duration parse_duration(std::string_view text);
std::string format_duration(Duration duration);

}  // namespace fzt

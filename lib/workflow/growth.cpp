#include "fzt/workflow/growth.h"

#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>

#include "fzt/formats/afl/afl.h"
#include "fzt/formats/formats.h"

namespace fzt {
namespace {

using namespace std::chrono_literals;

/// Seeds, and what was imported from another instance, have no time and count as there from the start.
std::vector<Duration> times_in_names(const std::vector<Input>& inputs) {
  static const RE2 digits(R"((\d{1,12}))");
  std::vector<Duration> times;
  std::size_t named = 0;
  for (const Input& input : inputs) {
    const Facts facts = read_name(input.path).facts;
    const auto time = std::ranges::find(facts, kAflTimeFact, &Fact::key);
    std::uint64_t milliseconds = 0;
    if (time != facts.end() && RE2::FullMatch(time->value, digits, &milliseconds)) ++named;
    times.emplace_back(std::chrono::milliseconds(milliseconds));
  }
  return 2 * named >= inputs.size() && std::ranges::max(times) > 0s ? times : std::vector<Duration>();
}

/// Files from long before the rest are the seeds, not the start of the run.
Duration start_of_run(const std::vector<Duration>& sorted) {
  std::size_t first = 0;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    const Duration gap = sorted[i] - sorted[i - 1];
    if (gap > 1h && gap > sorted.back() - sorted[i] && 2 * i < sorted.size()) first = i;
  }
  return sorted[first];
}

}  // namespace

DiscoveryTimes discovery_times(const std::vector<Input>& inputs) {
  if (std::vector<Duration> times = times_in_names(inputs); !times.empty())
    return {std::move(times), "AFL's file names"};
  std::vector<Duration> times;
  for (const Input& input : inputs) {
    struct stat info {};
    if (input.in_archive() || stat(input.path.c_str(), &info) != 0)
      return {{}, "inputs in an archive have no times"};
    times.push_back(duration_of(info.st_mtim));
  }
  std::vector<Duration> sorted = times;
  std::ranges::sort(sorted);
  const Duration start = start_of_run(sorted);
  const Duration span = sorted.back() - start;
  // No fuzzer finds 2,000 inputs a second, or finds them in the order of their hashes.
  const bool in_name_order =
      inputs.size() >= 8 && times == sorted && is_hex(base_name(inputs[0].path).substr(0, 16), 16);
  if (span < 1s || span < inputs.size() * 500us || in_name_order) {
    return {{}, "the files were written together, as by a checkout or a copy"};
  }
  for (Duration& time : times) time = std::max(time - start, Duration(0));
  return {std::move(times), "file times"};
}

Duration Growth::time_to(unsigned percent) const {
  const auto reached = [&](const Point& point) {
    return point.covered * 100 >= points.back().covered * percent;
  };
  return std::ranges::find_if(points, reached)->time;
}

std::size_t Growth::covered_at(Duration time) const {
  const auto after = std::ranges::upper_bound(points, time, {}, &Point::time);
  return after == points.begin() ? 0 : std::prev(after)->covered;
}

std::vector<Growth::Point> growth_points(std::vector<Duration> first_seen) {
  std::ranges::sort(first_seen);
  std::vector<Growth::Point> points;
  for (std::size_t i = 0; i < first_seen.size(); ++i) {
    if (i + 1 == first_seen.size() || first_seen[i + 1] != first_seen[i])
      points.push_back({first_seen[i], i + 1});
  }
  return points;
}

}  // namespace fzt

#pragma once

#include <string>
#include <vector>

#include "fzt/base/duration.h"
#include "fzt/base/text.h"
#include "fzt/corpus/input.h"

namespace fzt {

/// When each input was found, counted from the start of the fuzzing.
struct DiscoveryTimes {
  /// Empty if nothing is known.
  std::vector<Duration> times;
  /// Where they came from, or why there are none.
  std::string source;
};

/// From AFL's names where most inputs have one, else from the files' times.
DiscoveryTimes discovery_times(const std::vector<Input>& inputs);

/// Coverage against discovery time.
struct Growth {
  struct Point {
    Duration time;
    std::size_t covered;
  };
  /// Rising in both; empty if the times carry no information.
  std::vector<Point> points;
  /// As in DiscoveryTimes.
  std::string source;
  /// "features" or "edges".
  std::string unit;

  /// When `percent` of the final coverage was reached.
  Duration time_to(unsigned percent) const;
  std::size_t covered_at(Duration time) const;
};

/// `first_seen` has one time for each covered feature, in any order.
std::vector<Growth::Point> growth_points(std::vector<Duration> first_seen);

}  // namespace fzt

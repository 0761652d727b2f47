#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "fzt/output/stacks_internal.h"

namespace fzt {

std::vector<TitledStack> stacks_of(const CrashReport& report) {
  std::vector<TitledStack> stacks = {{"Stack", &report.stack},
                                     {"Freed at", &report.freed},
                                     {"Allocated at", &report.allocated},
                                     {"Raced with", &report.raced}};
  std::erase_if(stacks, [](const TitledStack& stack) { return stack.frames->empty(); });
  return stacks;
}

std::vector<ShownFrame> shown_frames(const Stack& stack) {
  const auto first_source = std::ranges::find_if(stack, [](const Frame& frame) { return frame.line != 0; });
  const auto end = std::find_if(first_source, stack.end(), [](const Frame& frame) {
    return frame.module.ends_with("/libfzt-agent.so");
  });
  std::set<std::string> seen;
  std::vector<bool> repeated;
  for (auto frame = stack.begin(); frame != end; ++frame)
    repeated.push_back(!seen.insert(describe(*frame, true)).second);

  constexpr std::size_t shortest_fold = 8;
  std::vector<ShownFrame> shown;
  for (std::size_t i = 0; i < repeated.size(); i += 1 + shown.back().repeats) {
    std::size_t run = 0;
    while (i + 1 + run < repeated.size() && repeated[i + 1 + run]) ++run;
    shown.push_back({i, run >= shortest_fold ? run : 0});
  }
  return shown;
}

std::string repeat_words(const ShownFrame& frame) {
  return fmt::format("... and {} frames that repeat these", frame.repeats);
}

std::string_view trail_of(const CallPath& path, const Stack& stack, std::size_t index) {
  const std::vector<std::string>& trail = path.signature.trail;
  return &stack == &path.report.stack && index < trail.size() ? trail[index] : std::string_view();
}

}  // namespace fzt

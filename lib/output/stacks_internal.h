#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fzt/workflow/findings.h"

namespace fzt {

struct TitledStack {
  std::string_view title;
  const Stack* frames;
};
/// The report's stacks that are not empty.
std::vector<TitledStack> stacks_of(const CrashReport& report);
struct ShownFrame {
  std::size_t index;
  /// How many frames after it are left out, as further turns of a recursion.
  std::size_t repeats = 0;
};
/// The frames worth reading: a long recursion once, and not fzt's own frames that called the target.
std::vector<ShownFrame> shown_frames(const Stack& stack);
/// "... and 240 frames that repeat these".
std::string repeat_words(const ShownFrame& frame);
/// Why frame `index` of `stack` made the path's id or was skipped; empty for mere callers and other stacks.
std::string_view trail_of(const CallPath& path, const Stack& stack, std::size_t index);

}  // namespace fzt

#pragma once

#include <re2/re2.h>

#include <memory>
#include <string>
#include <vector>

#include "fzt/report/report.h"

namespace fzt {

/// Whose code a frame is.
enum class Owner : std::uint8_t {
  user,
  /// Someone else's, but it may be what is being fuzzed.
  library,
  /// A sanitizer, an engine, a language's runtime or standard library; or ignored by the user.
  machinery,
};

struct Ruling {
  Owner owner = Owner::user;
  /// Why it is not the user's.
  std::string_view reason;
};

/// Decides which frames are the user's, by the table in rules.cpp and the user's own patterns.
class FrameRules {
 public:
  explicit FrameRules(const std::vector<std::string>& ignored);

  Ruling judge(const Frame& frame) const;

  /// The indexes of the frames that count as the user's, innermost first. `trail`, which has an entry for
  /// each frame, is told why the others do not.
  std::vector<std::size_t> own_frames(const Stack& stack, std::vector<std::string>* trail = nullptr) const;

 private:
  std::size_t nameless_runtime_frames(const Stack& stack) const;

  std::vector<std::unique_ptr<RE2>> ignored_;
};

/// The function that an engine calls with the input.
bool is_harness(const Frame& frame);
/// A function that only reports its caller's failure, such as die() or CHECK.
bool is_abort_helper(const Frame& frame);
/// A function that only allocates or frees for its caller, such as xmalloc().
bool is_heap_helper(const Frame& frame);

}  // namespace fzt

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fzt/report/report.h"

namespace fzt {

/// Turns addresses into functions and lines, in process, resolving each address once. Thread-safe.
class Symbolizer {
 public:
  /// A module that is not where a report says is looked for by name in `folders`. One whose build id
  /// differs from the report's is never used.
  explicit Symbolizer(std::vector<std::string> folders = {});
  ~Symbolizer();

  /// Names the frames that have only an address, adding one for each inlined call. What cannot be
  /// resolved stays as it is.
  Stack symbolize(const Stack& stack);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fzt

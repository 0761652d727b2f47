#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fzt/corpus/value.h"
#include "fzt/reduce/oracle.h"

namespace fzt {

struct PassStats {
  std::string name;
  std::size_t runs = 0;
  std::size_t bytes_saved = 0;
};

struct Reduction {
  Values values;
  /// The passes that ran a test, in the order of their first.
  std::vector<PassStats> passes;
};

struct ReduceOptions {
  /// Runs only the sweep that proves that no single byte can go.
  bool deletions_only = false;
};

/// The smallest, plainest values found that still reproduce. `start` must reproduce, and is not tested.
/// Every candidate has the types of `start`, and every committed one that reproduces is the new best.
/// The result and the committed tests do not depend on the number of workers.
Reduction reduce(Values start, Oracle& oracle, const ReduceOptions& options = {});

}  // namespace fzt

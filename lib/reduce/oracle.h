#pragma once

#include <cstdint>

#include "fzt/corpus/value.h"

namespace fzt {

struct Answer {
  /// The candidate still shows the bug.
  bool reproduces = false;
  /// The oracle's own mark, handed back to Oracle::commit.
  std::uint32_t tag = 0;
};

/// All that reduction and explanation know of a target.
class Oracle {
 public:
  virtual ~Oracle() = default;

  /// How many candidates may be tested at once.
  virtual unsigned workers() const = 0;

  /// Called concurrently, but never twice at once with one `worker`. An exception ends the search and
  /// reaches its caller.
  virtual Answer test(const Values& candidate, unsigned worker) = 0;

  /// Called, one at a time and in order, for exactly the tests that a single worker would have made.
  /// Tests that ran ahead in vain are never committed.
  virtual void commit(const Values& /*candidate*/, Answer /*answer*/) {}
};

}  // namespace fzt

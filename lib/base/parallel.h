#pragma once

#include <cstddef>
#include <functional>

namespace fzt {

/// The cores this process may use, by its affinity mask and its container's CPU quota.
unsigned usable_cores();

/// Calls `work(index, worker)` once for each index below `count`, handing indexes out in order to at most
/// `jobs` threads (0: the usable cores). `worker` is below `jobs`, and the caller is worker 0. After an
/// exception no more indexes start, and the one thrown for the lowest index is rethrown.
void parallel_for(std::size_t count, unsigned jobs,
                  const std::function<void(std::size_t index, unsigned worker)>& work);

}  // namespace fzt

#include "fzt/reduce/reduce.h"

#include <bit>

#include "fzt/reduce/engine_internal.h"

namespace fzt {

Reduction reduce(Values start, Oracle& oracle, const ReduceOptions& options) {
  reducer::Engine engine(oracle);
  std::size_t saved = 0;
  for (bool progress = true; progress;) {
    progress = false;
    for (std::size_t argument = 0; argument < start.size(); ++argument) {
      const auto size = [&] { return start[argument].data.size(); };
      for (std::size_t block = options.deletions_only ? 1 : std::bit_floor(size()); block > 0; block /= 2) {
        for (std::size_t at = 0; at < size();) {
          auto found = engine.first((size() - at + block - 1) / block, [&](std::size_t index) {
            Values candidate = start;
            candidate[argument].data.erase(at + index * block, block);
            return candidate;
          });
          if (!found) break;
          saved += size() - found->values[argument].data.size();
          start = std::move(found->values);
          at += found->index * block;
          progress = true;
        }
      }
    }
  }
  return {std::move(start), {{"blocks", engine.runs(), saved}}};
}

}  // namespace fzt

#include <iterator>

#include "agent.h"

extern "C" {
__attribute__((weak)) extern std::uint8_t* __afl_area_ptr;
__attribute__((weak)) extern std::uint32_t __afl_final_loc;
}

namespace fzt::agent {
namespace {

void collect_range(Shared& shared, std::uint8_t* counters, std::size_t size, std::size_t first_edge) {
  for (std::size_t i = 0; i < size; ++i) {
    // Most counters are zero, and are passed over eight at a time.
    for (std::uint64_t word = 0; i + 8 < size; i += 8) {
      __builtin_memcpy(&word, counters + i, 8);
      if (word != 0) break;
    }
    if (counters[i] == 0) continue;
    if (shared.feature_count < std::size(shared.features)) {
      shared.features[shared.feature_count++] = feature_of(first_edge + i, counters[i]);
    }
    counters[i] = 0;
  }
}

}  // namespace

void collect_coverage(Shared& shared) {
  shared.feature_count = 0;
  if (shared.afl_map && &__afl_area_ptr != nullptr && &__afl_final_loc != nullptr) {
    // The first byte only says that the program started; the classic map has no stated end.
    collect_range(shared, __afl_area_ptr + 1, __afl_final_loc != 0 ? __afl_final_loc : 0xffff, 0);
    return;
  }
  std::size_t edges = 0;
  for (std::uint32_t i = 0; i < shared.counter_ranges; ++i) {
    collect_range(shared, reinterpret_cast<std::uint8_t*>(shared.counters[i].address),
                  shared.counters[i].size, edges);
    edges += shared.counters[i].size;
  }
}

}  // namespace fzt::agent

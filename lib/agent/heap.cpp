#include <cstdio>
#include <initializer_list>

#include "agent.h"
#include "raw.h"

extern "C" {
__attribute__((weak)) int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*,
                                                                             std::size_t),
                                                                    void (*)(const volatile void*));
__attribute__((weak)) int __sanitizer_get_ownership(const volatile void*);
__attribute__((weak)) int __lsan_do_recoverable_leak_check();
/// glibc's list of open streams.
extern FILE* _IO_list_all;
}

namespace fzt::agent {
namespace {

using namespace std::string_view_literals;

bool hooked = false;
std::uint64_t largest_allocation = 0;
/// Sums of scrambled blocks: all that are live, and the streams' among them, now and when the run began.
std::uint64_t live_sum = 0;
std::uint64_t stream_sum = 0;
std::uint64_t opening_live_sum = 0;
std::uint64_t opening_stream_sum = 0;
/// `live_sum` before this child's first run.
std::uint64_t inherited_sum = 0;
bool has_run = false;

void on_malloc(const volatile void* block, std::size_t size) {
  __atomic_add_fetch(&live_sum, scramble(block), __ATOMIC_RELAXED);
  log_allocation(block);
  if (largest_allocation != 0 && size >= largest_allocation) {
    largest_allocation = 0;
    write_record("out-of-memory"sv, size);
    end_process(71);
  }
}

void on_free(const volatile void* block) { __atomic_sub_fetch(&live_sum, scramble(block), __ATOMIC_RELAXED); }

std::uint64_t sum_streams() {
  stream_sum = 0;
  for_each_stream_block([](const void* block) { stream_sum += scramble(block); });
  return stream_sum;
}

/// The leak checker would take a pointer left in dead stack frames for a reference.
__attribute__((noinline)) void wipe_stack() {
  volatile std::uint64_t dead[2048];
  for (volatile std::uint64_t& word : dead) word = 0;
}

}  // namespace

std::uint64_t scramble(const volatile void* block) {
  const std::uint64_t product = reinterpret_cast<std::uintptr_t>(block) * 0x9e3779b97f4a7c15;
  return product ^ product >> 29;
}

void for_each_stream_block(void (*visit)(const void*)) {
  for (FILE* stream = _IO_list_all; stream != nullptr; stream = stream->_chain) {
    for (const void* block : {static_cast<void*>(stream), static_cast<void*>(stream->_IO_buf_base)}) {
      if (block != nullptr && __sanitizer_get_ownership(block) != 0) visit(block);
    }
  }
}

void watch_heap() {
  hooked = __lsan_do_recoverable_leak_check != nullptr && __sanitizer_get_ownership != nullptr &&
           __sanitizer_install_malloc_and_free_hooks != nullptr &&
           __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free) != 0;
  if (hooked) prepare_reach();
}

void limit_allocations(std::uint64_t size) { largest_allocation = size; }

void open_ledger(bool reused) {
  if (!hooked) return;
  opening_live_sum = live_sum;
  opening_stream_sum = sum_streams();
  if (!has_run) inherited_sum = live_sum;
  has_run = true;
  start_reach(reused);
}

bool may_have_leaked() {
  if (!hooked) return __lsan_do_recoverable_leak_check != nullptr;
  if (live_sum == opening_live_sum) forget_run();
  const bool balanced = live_sum - opening_live_sum == sum_streams() - opening_stream_sum;
  // A balanced run can still drop what an earlier one kept, which is cheap to see if that was held.
  static bool held = false;
  if (balanced && !held) return false;
  held = kept_blocks_are_held(live_sum - inherited_sum);
  return !held;
}

bool find_leaks() {
  wipe_stack();
  if (__lsan_do_recoverable_leak_check() != 0) return true;
  learn_from_clean_run();
  return false;
}

}  // namespace fzt::agent

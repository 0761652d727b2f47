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
/// The sum of the live blocks' scrambled addresses. Unlike a count, it tells "freed what it allocated"
/// from "freed one block and lost another", and it never looks like a pointer to the leak checker.
std::uint64_t live_sum = 0;
std::uint64_t opening_balance = 0;

std::uint64_t scramble(const volatile void* block) {
  const std::uint64_t product = reinterpret_cast<std::uintptr_t>(block) * 0x9e3779b97f4a7c15;
  return product ^ product >> 29;
}

void on_malloc(const volatile void* block, std::size_t size) {
  __atomic_add_fetch(&live_sum, scramble(block), __ATOMIC_RELAXED);
  if (largest_allocation != 0 && size >= largest_allocation) {
    largest_allocation = 0;
    write_record("out-of-memory"sv, size);
    end_process(71);
  }
}

void on_free(const volatile void* block) { __atomic_sub_fetch(&live_sum, scramble(block), __ATOMIC_RELAXED); }

/// Open streams and their buffers are left out: libc always holds them, so they are never leaks.
std::uint64_t balance() {
  std::uint64_t sum = live_sum;
  for (FILE* stream = _IO_list_all; stream != nullptr; stream = stream->_chain) {
    for (const void* block : {static_cast<void*>(stream), static_cast<void*>(stream->_IO_buf_base)}) {
      if (block != nullptr && __sanitizer_get_ownership(block) != 0) sum -= scramble(block);
    }
  }
  return sum;
}

/// The leak checker would take a pointer left in dead stack frames for a reference.
__attribute__((noinline)) void wipe_stack() {
  volatile std::uint64_t dead[2048];
  for (volatile std::uint64_t& word : dead) word = 0;
}

}  // namespace

void watch_heap() {
  hooked = __lsan_do_recoverable_leak_check != nullptr && __sanitizer_get_ownership != nullptr &&
           __sanitizer_install_malloc_and_free_hooks != nullptr &&
           __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free) != 0;
}

void limit_allocations(std::uint64_t size) { largest_allocation = size; }

void open_ledger() {
  if (hooked) opening_balance = balance();
}

bool ledger_unbalanced() { return !hooked || balance() != opening_balance; }

void check_leaks() {
  if (__lsan_do_recoverable_leak_check == nullptr) return;
  wipe_stack();
  if (__lsan_do_recoverable_leak_check() != 0) end_process(77);
}

}  // namespace fzt::agent

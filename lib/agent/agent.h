#pragma once

#include <ucontext.h>

#include <cstdint>
#include <string_view>

#include "protocol.h"

/// The library that is preloaded into targets. It runs inside other people's processes, so it never
/// allocates, and uses neither the C++ runtime nor anything that a sanitizer would check.
namespace fzt::agent {

using Main = int (*)(int, char**, char**);

#define FZT_EXPORT extern "C" __attribute__((visibility("default")))

// records.cpp: crash records in the sanitizers' format.

struct Backtrace {
  static constexpr int kMost = 256;
  std::uintptr_t frames[kMost];
  int depth = 0;
};

void start_records();
bool records_go_to_log();
void write_text(std::string_view text);
/// Fills `trace` as it goes, so that it is usable if unwinding faults. With `interrupted`, the trace
/// starts where that signal struck.
void unwind(Backtrace& trace, const ucontext_t* interrupted = nullptr);
/// Prints "ERROR: fzt: KIND on address ADDRESS" and the frames.
void write_record(std::string_view kind, std::uintptr_t address, const Backtrace& trace);
/// The same, for the caller's stack.
void write_record(std::string_view kind, std::uintptr_t address = 0);

// signals.cpp

/// Reports the fatal signals that nothing else does, and answers kSampleSignal.
void watch_signals();

// heap.cpp: what a sanitizer's allocator lets the agent know.

void watch_heap();
/// An allocation of this size or more ends the process as out of memory; 0 for no limit.
void limit_allocations(std::uint64_t size);
/// Starts a run, in a child that may be `reused` for more.
void open_ledger(bool reused);
/// False if the run freed exactly what it allocated, or all that it kept is known to be referenced.
bool may_have_leaked();
/// Whether the sanitizer finds, and prints, a leak.
bool find_leaks();

/// A block's share in a sum of blocks. Unlike a count, such a sum tells "freed what it allocated" from "freed
/// one block and lost another", and it never looks like a pointer to the leak checker.
std::uint64_t scramble(const volatile void* block);
/// Visits the open streams and their buffers, which libc always holds.
void for_each_stream_block(void (*visit)(const void*));

// reach.cpp

void prepare_reach();
/// Starts a run. From a child's first on, allocations are logged if that may pay.
void start_reach(bool reused);
void log_allocation(const volatile void* block);
/// The run freed all that it allocated.
void forget_run();
/// Whether the blocks that this child has kept, which add up to `kept_sum`, are all reached from known
/// variables.
bool kept_blocks_are_held(std::uint64_t kept_sum);
/// To be called when that was false and the sanitizer found no leak.
void learn_from_clean_run();

// coverage.cpp

/// Lists the counters that are set as features, and clears them.
void collect_coverage(Shared& shared);

// warm.cpp

void warm_up();

// server.cpp

/// Returns only in a child that is to go on with its main.
void serve(int& argc, char**& argv);
/// To be called when exit() has run all of the program's own handlers.
void finish_served_run(int status);

}  // namespace fzt::agent

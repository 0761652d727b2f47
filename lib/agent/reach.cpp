// A shortcut past the leak check for targets that set themselves up lazily. Each of their clean runs keeps
// some blocks, and the sanitizer needs milliseconds to find them referenced. Once it has, the variables that
// hold them are noted, and later children look only there. Any doubt still goes to the sanitizer.

#include <link.h>
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>

#include "agent.h"
#include "raw.h"

extern "C" {
__attribute__((weak)) int __sanitizer_get_ownership(const volatile void*);
__attribute__((weak)) std::size_t __sanitizer_get_allocated_size(const volatile void*);
}

namespace fzt::agent {
namespace {

using Word = std::uintptr_t;
constexpr std::size_t kMostRoots = 2048;
constexpr std::size_t kMostBlocks = 1 << 16;
/// Each search of all variables costs about as much as a leak check.
constexpr int kMostSearches = 8;

/// Shared by a server's children.
struct Learned {
  bool wanted;
  int searches;
  std::size_t root_count;
  const Word* roots[kMostRoots];
};

/// Mapped rather than static, since the leak checker takes what is in variables for references.
struct Scratch {
  std::size_t block_count;
  std::size_t found_count;
  /// The roots that hold no block from before the log began, so that storing to them cannot lose one.
  std::size_t root_count;
  const Word* roots[kMostRoots];
  Word blocks[kMostBlocks];
  Word ends[kMostBlocks];
  bool is_found[kMostBlocks];
  std::uint32_t found[kMostBlocks];
};

Learned* learned = nullptr;
Scratch* scratch = nullptr;
bool logging = false;
/// The length of the log when this run began.
std::size_t run_start = 0;

template <class T>
T* map_memory(int sharing) {
  const long address =
      call(SYS_mmap, nullptr, sizeof(T), PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0L);
  return address == -1 ? nullptr : reinterpret_cast<T*>(address);
}

/// The index of the logged block that holds `address`; block_count if none does.
std::size_t block_at(Word address) {
  const std::size_t count = scratch->block_count;
  if (count == 0 || address < scratch->blocks[0] || address >= scratch->ends[count - 1]) return count;
  const std::size_t index =
      std::upper_bound(scratch->blocks, scratch->blocks + count, address) - scratch->blocks - 1;
  return address < scratch->ends[index] ? index : count;
}

void mark(Word address) {
  const std::size_t index = block_at(address);
  if (index == scratch->block_count || scratch->is_found[index]) return;
  scratch->is_found[index] = true;
  scratch->found[scratch->found_count++] = index;
}

template <class Visit>
void for_each_word(Word begin, Word end, Visit visit) {
  for (Word at = (begin + 7) & ~Word{7}; at + sizeof(Word) <= end; at += sizeof(Word))
    visit(reinterpret_cast<const Word*>(at));
}

void add_root(const Word* root, const Word** roots, std::size_t& count) {
  if (count < kMostRoots && std::find(roots, roots + count, root) == roots + count) roots[count++] = root;
}

void learn_roots_in(Word begin, std::size_t size) {
  for_each_word(begin, begin + size, [](const Word* word) {
    if (block_at(*word) == scratch->block_count) return;
    add_root(word, learned->roots, learned->root_count);
    add_root(word, scratch->roots, scratch->root_count);
  });
}

int learn_roots_of(dl_phdr_info* module, std::size_t, void*) {
  for (int i = 0; i < module->dlpi_phnum; ++i) {
    const auto& segment = module->dlpi_phdr[i];
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
      learn_roots_in(module->dlpi_addr + segment.p_vaddr, segment.p_memsz);
    // The main thread's own variables, unless they were allocated on first use.
    if (segment.p_type == PT_TLS && module->dlpi_tls_data != nullptr &&
        __sanitizer_get_ownership(module->dlpi_tls_data) == 0)
      learn_roots_in(reinterpret_cast<Word>(module->dlpi_tls_data), segment.p_memsz);
  }
  return 0;
}

unsigned long long modules_loaded() {
  unsigned long long count = 0;
  dl_iterate_phdr([](dl_phdr_info* module, std::size_t,
                     void* out) { return (*static_cast<unsigned long long*>(out) = module->dlpi_adds, 1); },
                  &count);
  return count;
}
unsigned long long modules_at_fork = 0;

}  // namespace

void prepare_reach() {
  scratch = map_memory<Scratch>(MAP_PRIVATE);
  if (scratch != nullptr && __sanitizer_get_allocated_size != nullptr)
    learned = map_memory<Learned>(MAP_SHARED);
  modules_at_fork = modules_loaded();
}

void start_reach(bool reused) {
  if (logging) run_start = scratch->block_count;
  if (logging || learned == nullptr || !(reused || learned->wanted)) return;
  logging = true;
  for (std::size_t i = 0; i < learned->root_count; ++i) {
    if (*learned->roots[i] == 0) scratch->roots[scratch->root_count++] = learned->roots[i];
  }
}

void log_allocation(const volatile void* block) {
  if (!logging) return;
  const std::size_t index = __atomic_fetch_add(&scratch->block_count, 1, __ATOMIC_RELAXED);
  if (index < kMostBlocks) scratch->blocks[index] = reinterpret_cast<Word>(block);
}

void forget_run() {
  if (logging) scratch->block_count = run_start;
}

bool kept_blocks_are_held(std::uint64_t kept_sum) {
  if (!logging || scratch->block_count > kMostBlocks) return false;
  Word* const blocks = scratch->blocks;
  Word* end = std::remove_if(blocks, blocks + scratch->block_count, [](Word block) {
    return __sanitizer_get_ownership(reinterpret_cast<void*>(block)) == 0;
  });
  std::sort(blocks, end);
  scratch->block_count = std::unique(blocks, end) - blocks;
  scratch->found_count = 0;
  for (std::size_t i = 0; i < scratch->block_count; ++i) {
    kept_sum -= scramble(reinterpret_cast<void*>(blocks[i]));
    scratch->ends[i] = blocks[i] + __sanitizer_get_allocated_size(reinterpret_cast<void*>(blocks[i]));
    scratch->is_found[i] = false;
  }
  // Otherwise an older block was freed, and what it referred to may be lost.
  if (kept_sum != 0) return false;

  for_each_stream_block([](const void* block) { mark(reinterpret_cast<Word>(block)); });
  for (std::size_t i = 0; i < scratch->root_count; ++i) mark(*scratch->roots[i]);
  for (std::size_t i = 0; i < scratch->found_count; ++i) {
    const std::size_t index = scratch->found[i];
    for_each_word(blocks[index], scratch->ends[index], [](const Word* word) { mark(*word); });
  }
  return scratch->found_count == scratch->block_count;
}

void learn_from_clean_run() {
  if (learned == nullptr) return;
  learned->wanted = true;
  // A library that this child loaded would not be there for the next.
  if (!logging || scratch->block_count > kMostBlocks || learned->searches == kMostSearches ||
      call(SYS_gettid) != call(SYS_getpid) || modules_loaded() != modules_at_fork)
    return;
  ++learned->searches;
  dl_iterate_phdr(learn_roots_of, nullptr);
  // glibc keeps the values of pthread_setspecific in the thread's descriptor.
  constexpr std::size_t descriptor_size = 2048;
  learn_roots_in(static_cast<Word>(pthread_self()), descriptor_size);
}

}  // namespace fzt::agent

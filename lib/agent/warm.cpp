// Work that every crashing child would otherwise do for itself, done once before the fork.

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "agent.h"
#include "raw.h"

extern "C" __attribute__((weak)) int __sanitizer_get_module_and_offset_for_pc(void*, char*, std::size_t,
                                                                              void**);

namespace fzt::agent {
namespace {

/// A sanitizer lists the loaded modules for its first report, which is half of that report's cost.
void list_modules() {
  char name[8];
  void* offset = nullptr;
  if (__sanitizer_get_module_and_offset_for_pc == nullptr) return;
  __sanitizer_get_module_and_offset_for_pc(reinterpret_cast<void*>(&list_modules), name, sizeof name,
                                           &offset);
}

/// A stack overflow costs a page fault for every 4 KiB. With the stack's mapping already at its full
/// size, most of it can come in huge pages. Its limit stays where it was.
void grow_stack() {
  constexpr std::uintptr_t page = 4096;
  rlimit limit{};
  const char* last_string = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  if (last_string == nullptr || call(SYS_getrlimit, RLIMIT_STACK, &limit) != 0 || limit.rlim_cur > 256 << 20)
    return;
  while (*last_string != '\0') ++last_string;
  const std::uintptr_t top = (reinterpret_cast<std::uintptr_t>(last_string) + page) & ~(page - 1);
  const std::uintptr_t bottom = top - (limit.rlim_cur & ~(page - 1));
  // The kernel reads the address, so a refusal is an error and not a fault.
  if (call(SYS_faccessat, AT_FDCWD, bottom, F_OK) != 0 && errno == EFAULT) return;
  call(SYS_madvise, bottom, top - bottom, MADV_HUGEPAGE);
}

}  // namespace

void warm_up() {
  list_modules();
  grow_stack();
}

}  // namespace fzt::agent

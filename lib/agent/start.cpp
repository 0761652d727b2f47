// Where the agent takes over: between the program's constructors and its main.

#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "agent.h"
#include "raw.h"

namespace fzt::agent {
namespace {

using namespace std::string_view_literals;

Main program_main = nullptr;
bool serving = false;
bool guarding = false;
long main_pid = 0;
bool main_returned = false;

void stop_if_driver() {
  const long fd = call(SYS_openat, AT_FDCWD, "/proc/self/exe", O_RDONLY);
  const long size = call(SYS_lseek, fd, 0L, SEEK_END);
  const long image = call(SYS_mmap, nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0L);
  call(SYS_close, fd);
  if (image == -1) return;
  for (const std::string_view sign : {kLibFuzzerSign, kAflDriverSign}) {
    if (memmem(reinterpret_cast<void*>(image), size, sign.data(), sign.size()) == nullptr) continue;
    write_text(kProbeFound);
    write_text(sign);
    end_process(0);
  }
  call(SYS_munmap, image, size);
}

void on_exit_called(int status, void*) {
  if (call(SYS_getpid) == main_pid) {
    if (guarding && !main_returned) write_record("exit"sv, status);
    if (records_go_to_log()) write_text(kOrderlyExit);
  }
  finish_served_run(status);
}

int agent_main(int argc, char** argv, char** environment) {
  if (serving) serve(argc, argv);
  main_pid = call(SYS_getpid);
  const int status = program_main(argc, argv, environment);
  main_returned = true;
  return status;
}

void read_mode() {
  char* mode = getenv(kModeVariable);
  if (mode == nullptr) return;
  if (equal(mode, kProbe)) return stop_if_driver();
  serving = equal(mode, kServe);
  guarding = equal(mode, kGuard);
  // The programs that this one starts are only watched.
  if (serving || guarding) __builtin_memcpy(mode, kWatch.data(), kWatch.size());
}

}  // namespace

FZT_EXPORT int __libc_start_main(Main main, int argc, char** argv, void* init, void* fini, void* loader_fini,
                                 void* stack_end) {
  start_records();
  read_mode();
  watch_signals();
  // Registered after a sanitizer's handler and before the program's, so it runs between them.
  on_exit(on_exit_called, nullptr);
  program_main = main;
  const auto next = reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return next(agent_main, argc, argv, init, fini, loader_fini, stack_end);
}

}  // namespace fzt::agent

// The fork server. It forks a child ahead of each request; the child reads the request itself, so a pass
// costs one message each way. The server speaks only for a child that ended without answering.

#include <link.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "agent.h"
#include "raw.h"

extern "C" {
__attribute__((weak)) void __msan_unpoison_param(std::size_t);
__attribute__((weak)) void __lsan_do_leak_check();
}

namespace fzt::agent {
namespace {

using namespace std::string_view_literals;
using Harness = int (*)(const std::uint8_t*, std::size_t);

/// Null unless this process is a server or its child.
Shared* shared = nullptr;
/// The child that runs an input; not one that the target forked.
long child_pid = 0;

/// Children share the offsets of files that were open at the fork, so each starts by restoring them.
struct OpenFile {
  int fd;
  long offset;
} open_files[32];
int open_file_count = 0;

void note_open_files() {
  for (int fd = kSharedFd + 1; fd < 64 && open_file_count < 32; ++fd) {
    const long offset = call(SYS_lseek, fd, 0L, SEEK_CUR);
    if (offset >= 0) open_files[open_file_count++] = {fd, offset};
  }
}

template <class Function>
Function in_executable(std::uint64_t address) {
  return reinterpret_cast<Function>(_r_debug.r_map->l_addr + address);
}

void mark_arguments_initialized() {
  if (__msan_unpoison_param != nullptr) __msan_unpoison_param(2);
}

/// Threads and child processes would not survive the fork.
bool is_alone() {
  struct stat threads {};
  return call(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &threads, 0) == 0 && threads.st_nlink == 3 &&
         !has_children();
}

/// A digest of the input's two ends, which is what libFuzzer checks of its const input.
std::uint64_t digest_of_ends(const std::uint8_t* data, std::size_t size) {
  std::uint64_t digest = 0;
  for (std::size_t i = 0; i < size && i < 32; ++i)
    digest = (digest * 1021 + data[i]) * 1031 + data[size - 1 - i];
  return digest;
}

/// Calls the harness on a heap block of the input's exact size, so that a sanitizer sees any overread.
void run_harness(const Request& request) {
  open_ledger(request.reuse);
  auto* data = static_cast<std::uint8_t*>(malloc(request.size));
  for (std::size_t done = 0; done < request.size;) {
    const ssize_t got = pread(kSharedFd, data + done, request.size - done, sizeof(Shared) + done);
    if (got <= 0) end_process(1);
    done += got;
  }
  const std::uint64_t digest = digest_of_ends(data, request.size);
  if (shared->coverage) collect_coverage(*shared);
  limit_allocations(shared->malloc_limit);

  shared->stage = Shared::running;
  mark_arguments_initialized();
  in_executable<Harness>(shared->harness)(data, request.size);
  if (call(SYS_getpid) != child_pid) end_process(0);
  shared->stage = Shared::returned;

  limit_allocations(0);
  if (shared->coverage) collect_coverage(*shared);
  if (shared->input_is_const && digest != digest_of_ends(data, request.size)) {
    write_record("overwrites-const-input"sv);
    end_process(77);
  }
  free(data);
}

[[noreturn]] void answer_requests(Request request) {
  while (!request.retire) {
    run_harness(request);
    fflush(nullptr);
    if (request.check_leaks && may_have_leaked() && find_leaks()) end_process(kSanitizerExitCode);
    shared->stage = request.reuse ? Shared::idle : Shared::answered;
    if (!send_message(kServerFd, Reply{Reply::passed, 0, Shared::returned})) {
      shared->stage = Shared::returned;
      end_process(0);
    }
    if (!request.reuse || !receive_message(kServerFd, request)) end_process(0);
  }
  shared->stage = Shared::answered;
  end_process(0);
}

void prepare_for_main() {
  call(SYS_close, kServerFd);
  call(SYS_close, kSharedFd);
  if (shared->input_on_stdin) {
    const long input = call(SYS_openat, AT_FDCWD, shared->input_path, O_RDONLY);
    if (input < 0) end_process(1);
    call(SYS_dup2, input, STDIN_FILENO);
    call(SYS_close, input);
  }
  if (shared->coverage) collect_coverage(*shared);
  open_ledger(false);
  shared->stage = Shared::running;
}

void start_child() {
  child_pid = call(SYS_getpid);
  call(SYS_setpgid, 0, 0);
  call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  for (int i = 0; i < open_file_count; ++i) call(SYS_lseek, open_files[i].fd, open_files[i].offset, SEEK_SET);
  Request request{};
  if (!receive_message(kServerFd, request)) end_process(0);
  if (shared->harness != 0) answer_requests(request);
  prepare_for_main();
}

}  // namespace

void serve(int& argc, char**& argv) {
  const long address =
      call(SYS_mmap, nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, kSharedFd, 0L);
  if (address == -1) end_process(1);
  shared = reinterpret_cast<Shared*>(address);
  for (const int fd : {kServerFd, kSharedFd}) call(SYS_fcntl, fd, F_SETFD, FD_CLOEXEC);
  if (shared->initialize != 0) {
    mark_arguments_initialized();
    in_executable<int (*)(int*, char***)>(shared->initialize)(&argc, &argv);
  }
  fflush(nullptr);
  if (!is_alone()) {
    send_message(kServerFd, Reply{Reply::threaded});
    end_process(0);
  }
  watch_heap();
  warm_up();
  note_open_files();
  call(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);

  for (bool alive = send_message(kServerFd, Reply{Reply::ready}); alive;) {
    shared->stage = Shared::idle;
    const pid_t child = fork();
    if (child < 0) break;
    if (child == 0) return start_child();
    int status = 0;
    if (call(SYS_wait4, child, &status, 0, nullptr) < 0) break;
    end_descendants(child);
    if (shared->stage != Shared::answered)
      alive = send_message(kServerFd, Reply{Reply::ended, status, shared->stage});
  }
  end_process(1);
}

void finish_served_run(int status) {
  if (shared == nullptr || call(SYS_getpid) != child_pid) return;
  if (shared->harness != 0 && shared->exit_is_failure && shared->stage == Shared::running) {
    write_record("exit"sv, status);
    end_process(77);
  }
  if (shared->coverage) collect_coverage(*shared);
  // Only the sanitizer's leak check is left to run, and it takes several times as long as a small target.
  if (__lsan_do_leak_check == nullptr) return;
  fflush(nullptr);
  end_process(may_have_leaked() && find_leaks() ? kSanitizerExitCode : status);
}

}  // namespace fzt::agent

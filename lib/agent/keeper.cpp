// fzt-keeper SCRATCH FOLDER STDIN EXTRA_FDS PROGRAM ARGV...
//
// Starts the program each time libfzt asks, and leaves none of its descendants alive: not after a run, and
// not when libfzt's process is killed. It is static, so LD_PRELOAD passes through it to the program.

#include <ftw.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>

#include <cstdio>
#include <cstdlib>

#include "protocol.h"
#include "raw.h"

namespace fzt::agent {
namespace {

struct Command {
  const char* scratch;
  const char* folder;
  const char* input;
  int extra_fds;
  const char* program;
  char** argv;
};

/// Returns only on failure.
void become(const Command& command) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const int input = open(command.input, O_RDONLY | O_CLOEXEC);
  if (input < 0 || dup2(input, STDIN_FILENO) < 0 || chdir(command.folder) != 0) return;
  for (int i = 0; i < command.extra_fds; ++i) dup2(kKeeperFd + 1 + i, kKeeperFd + i);
  execv(command.program, command.argv);
}

KeeperNews start(const Command& command) {
  volatile int error = 0;
  const pid_t pid = vfork();
  if (pid == 0) {
    become(command);
    error = errno;
    _exit(127);
  }
  if (pid < 0) return {KeeperNews::failed, errno};
  if (error == 0) return {KeeperNews::started, pid};
  waitpid(pid, nullptr, 0);
  return {KeeperNews::failed, error};
}

/// False if libfzt spoke or died first.
bool await_end(pid_t pid, int child_signals, int& status) {
  pollfd watched[] = {{kKeeperFd, POLLIN, 0}, {child_signals, POLLIN, 0}};
  for (;;) {
    if (poll(watched, 2, -1) < 0) continue;
    if (watched[0].revents != 0) return false;
    signalfd_siginfo signal;
    receive_message(child_signals, signal);
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == pid) return true;
    }
  }
}

void remove_folder(const char* path) {
  const auto remove_entry = [](const char* entry, const struct stat*, int, FTW*) {
    return std::remove(entry);
  };
  nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int keep(const Command& command) {
  for (int i = 0; i <= command.extra_fds; ++i) fcntl(kKeeperFd + i, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // A fixed address layout, where the kernel allows it.
  personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
  // 1 is too small for a core file and, unlike 0, also stops a dump that is piped to a program.
  rlimit core{1, 1};
  if (setrlimit(RLIMIT_CORE, &core) != 0) setrlimit(RLIMIT_CORE, &(core = {0, 0}));
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child, nullptr);
  const int child_signals = signalfd(-1, &child, SFD_CLOEXEC);
  if (child_signals < 0) return 1;

  for (KeeperOrder order{}; receive_message(kKeeperFd, order);) {
    if (order == KeeperOrder::quit) return 0;
    const KeeperNews news = start(command);
    send_message(kKeeperFd, news);
    if (news.event != KeeperNews::started) continue;
    int status = 0;
    const bool ended = await_end(news.value, child_signals, status);
    end_descendants(news.value);
    if (ended) send_message(kKeeperFd, KeeperNews{KeeperNews::ended, status});
  }
  remove_folder(command.scratch);
  return 1;
}

}  // namespace
}  // namespace fzt::agent

int main(int argc, char** argv) {
  if (argc < 7) return 2;
  return fzt::agent::keep({argv[1], argv[2], argv[3], argv[4][0] - '0', argv[5], argv + 6});
}

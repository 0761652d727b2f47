#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <string_view>

/// System calls that bypass the sanitizers' interceptors, which would check the agent's uninstrumented
/// memory. All of this is async-signal-safe and allocates nothing.
namespace fzt::agent {

template <class... Arguments>
long call(long number, Arguments... arguments) {
  long result = 0;
  do {
    result = syscall(number, arguments...);
  } while (result < 0 && errno == EINTR);
  return result;
}

[[noreturn]] inline void end_process(int code) {
  for (;;) syscall(SYS_exit_group, code);
}

template <class Message>
bool send_message(int fd, const Message& message) {
  return call(SYS_sendto, fd, &message, sizeof message, MSG_NOSIGNAL, nullptr, 0) == sizeof message;
}

template <class Message>
bool receive_message(int fd, Message& message) {
  return call(SYS_read, fd, &message, sizeof message) == sizeof message;
}

inline bool equal(const char* text, std::string_view word) {
  for (const char c : word) {
    if (*text++ != c) return false;
  }
  return *text == '\0';
}

inline bool has_children() {
  siginfo_t info;
  return call(SYS_waitid, P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT, nullptr) == 0;
}

/// Kills and reaps the process group `group` and every descendant of this process, a subreaper.
inline void end_descendants(pid_t group) {
  call(SYS_kill, -group, SIGKILL);
  while (has_children()) {
    char list[4096];
    const long fd = call(SYS_openat, AT_FDCWD, "/proc/thread-self/children", O_RDONLY);
    if (fd < 0) return;
    const long size = call(SYS_read, fd, list, sizeof list);
    call(SYS_close, fd);
    pid_t pid = 0;
    for (long i = 0; i < size; ++i) {
      if (list[i] != ' ') {
        pid = pid * 10 + (list[i] - '0');
      } else if (call(SYS_kill, pid, SIGKILL) != 0) {
        return;
      } else {
        call(SYS_wait4, pid, nullptr, __WALL, nullptr);
        pid = 0;
      }
    }
  }
}

}  // namespace fzt::agent

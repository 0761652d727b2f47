/* deny COMMAND...: runs it as a strict container would, without personality() and ptrace(). */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char** argv) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),         BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_personality, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (argc > 1 && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
      !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) {
    execvp(argv[1], argv + 1);
  }
  perror("deny");
  return 127;
}

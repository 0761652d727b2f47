#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <future>

#include "fzt/agent/protocol.h"
#include "fzt/exec/tracer_internal.h"
#include "fzt/exec/unwinder_internal.h"

namespace fzt {
namespace {

std::string record_of_signal(pid_t thread, int signal) {
  siginfo_t info{};
  user_regs_struct registers{};
  ptrace(PTRACE_GETSIGINFO, thread, nullptr, &info);
  ptrace(PTRACE_GETREGS, thread, nullptr, &registers);
  const std::uint64_t address = agent::fault_address(info);
  const bool overflow = signal == SIGSEGV && agent::near_stack_pointer(address, registers.rsp);
  return Unwinder(thread).record(thread, overflow ? "stack-overflow" : agent::fatal_signal_name(signal),
                                 address);
}

/// Runs on a thread of its own, whose only children are the processes it traces.
std::string follow(pid_t keeper) {
  std::string record;
  int status = 0;
  for (pid_t thread = 0; (thread = waitpid(-1, &status, __WALL | __WNOTHREAD)) > 0 || errno == EINTR;) {
    if (thread <= 0 || !WIFSTOPPED(status)) continue;
    const long signal = status >> 16 == 0 ? WSTOPSIG(status) : 0;
    if (record.empty() && !agent::fatal_signal_name(static_cast<int>(signal)).empty())
      record = record_of_signal(thread, static_cast<int>(signal));
    ptrace(thread == keeper ? PTRACE_DETACH : PTRACE_CONT, thread, nullptr, signal);
  }
  return record;
}

}  // namespace

CrashTracer::CrashTracer(pid_t keeper) {
  std::promise<void> attached;
  std::future<void> ready = attached.get_future();
  thread_ = std::jthread([this, keeper, attached = std::move(attached)]() mutable {
    const long options = PTRACE_O_TRACEVFORK | PTRACE_O_TRACEFORK | PTRACE_O_TRACECLONE;
    const bool allowed = ptrace(PTRACE_SEIZE, keeper, nullptr, options) == 0;
    attached.set_value();
    if (allowed) record_ = follow(keeper);
  });
  ready.wait();
}

std::string CrashTracer::take_record() {
  thread_.join();
  return std::move(record_);
}

}  // namespace fzt

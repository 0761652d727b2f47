#include <elfutils/libdwfl.h>
#include <fmt/core.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <cstring>
#include <future>
#include <memory>

#include "fzt/agent/protocol.h"
#include "fzt/exec/procfs_internal.h"
#include "fzt/exec/tracer_internal.h"

namespace fzt {
namespace {

/// Unwinds another process's threads.
class Unwinder {
 public:
  /// If `stopped`, the caller is tracing the threads and has stopped them.
  Unwinder(pid_t pid, bool stopped) : session_(dwfl_begin(&kCallbacks), dwfl_end) {
    dwfl_linux_proc_report(session_.get(), pid);
    dwfl_report_end(session_.get(), nullptr, nullptr);
    dwfl_linux_proc_attach(session_.get(), pid, stopped);
  }

  std::string record(pid_t thread, std::string_view kind, std::uint64_t address) {
    frames_.clear();
    depth_ = 0;
    dwfl_getthread_frames(session_.get(), thread, add_frame, this);
    return frames_.empty()
               ? ""
               : fmt::format("\n==0==ERROR: fzt: {} on address {:#x}\n{}", kind, address, frames_);
  }

 private:
  /// Unwinding needs no debug file, and the standard search for one may ask a server.
  static int no_debug_file(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*, GElf_Word,
                           char**) {
    return -1;
  }
  static constexpr Dwfl_Callbacks kCallbacks = {dwfl_linux_proc_find_elf, no_debug_file, nullptr, nullptr};

  static int add_frame(Dwfl_Frame* frame, void* argument) {
    auto& self = *static_cast<Unwinder*>(argument);
    Dwarf_Addr pc = 0;
    bool interrupted = false;
    if (!dwfl_frame_pc(frame, &pc, &interrupted)) return DWARF_CB_ABORT;
    if (!interrupted) --pc;
    Dwfl_Module* module = dwfl_addrmodule(self.session_.get(), pc);
    GElf_Addr bias = 0;
    const bool known = module != nullptr && dwfl_module_getelf(module, &bias) != nullptr;
    const char* name =
        known ? dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr)
              : "<null>";
    self.frames_ +=
        fmt::format("    #{} {:#x} ({}+{:#x}) {}\n", self.depth_, pc, name, pc - bias, agent::kFrameMark);
    return ++self.depth_ < 256 ? DWARF_CB_OK : DWARF_CB_ABORT;
  }

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
  std::string frames_;
  int depth_ = 0;
};

bool is_fatal_signal(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL || signal == SIGABRT ||
         signal == SIGTRAP;
}

std::string record_of_signal(pid_t thread, int signal) {
  siginfo_t info{};
  user_regs_struct registers{};
  ptrace(PTRACE_GETSIGINFO, thread, nullptr, &info);
  ptrace(PTRACE_GETREGS, thread, nullptr, &registers);
  const std::uint64_t address = agent::fault_address(info);
  const bool overflow = signal == SIGSEGV && agent::near_stack_pointer(address, registers.rsp);
  return Unwinder(thread, true).record(thread, overflow ? "stack-overflow" : sigabbrev_np(signal), address);
}

/// Runs on a thread of its own, whose only children are the processes it traces.
std::string follow(pid_t keeper) {
  std::string record;
  int status = 0;
  for (pid_t thread = 0; (thread = waitpid(-1, &status, __WALL | __WNOTHREAD)) > 0 || errno == EINTR;) {
    if (thread <= 0 || !WIFSTOPPED(status)) continue;
    const long signal = status >> 16 == 0 ? WSTOPSIG(status) : 0;
    if (record.empty() && is_fatal_signal(static_cast<int>(signal)))
      record = record_of_signal(thread, static_cast<int>(signal));
    ptrace(thread == keeper ? PTRACE_DETACH : PTRACE_CONT, thread, nullptr, signal);
  }
  return record;
}

}  // namespace

std::string sample_stacks(pid_t pid) {
  const pid_t busy = running_thread(pid);
  Unwinder unwinder(pid, false);
  std::string records;
  for (int left = busy != 0 ? 200 : 1; left > 0; --left) {
    records += unwinder.record(busy != 0 ? busy : pid, "sample", 0);
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  return records;
}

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

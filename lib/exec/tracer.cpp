#include <elfutils/libdwfl.h>
#include <fmt/core.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <cstring>
#include <deque>
#include <future>
#include <memory>

#include "fzt/agent/protocol.h"
#include "fzt/base/duration.h"
#include "fzt/exec/procfs_internal.h"
#include "fzt/exec/tracer_internal.h"

namespace fzt {
namespace {

/// Unwinds another process's threads.
class Unwinder {
 public:
  /// The caller traces the threads, and stops each before its record is taken.
  explicit Unwinder(pid_t pid) : session_(dwfl_begin(&kCallbacks), dwfl_end) {
    dwfl_linux_proc_report(session_.get(), pid);
    dwfl_report_end(session_.get(), nullptr, nullptr);
    dwfl_linux_proc_attach(session_.get(), pid, true);
  }

  std::string record(pid_t thread, std::string_view kind, std::uint64_t address) {
    frames_.clear();
    depth_ = 0;
    return_address_ = 0;
    dwfl_getthread_frames(session_.get(), thread, add_frame, this);
    return frames_.empty()
               ? ""
               : fmt::format("\n==0==ERROR: fzt: {} on address {:#x}\n{}", kind, address, frames_);
  }

  /// Where the last record's innermost function returns to; 0 if unknown.
  std::uint64_t return_address() const { return return_address_; }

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
    if (self.depth_ == 1) self.return_address_ = pc;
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
  std::uint64_t return_address_ = 0;
};

/// One thread, which runs only when told to.
class HeldThread {
 public:
  HeldThread(const HeldThread&) = delete;
  explicit HeldThread(pid_t thread) : thread_(thread), held_(ptrace(PTRACE_SEIZE, thread, nullptr, 0L) == 0) {
    if (held_) await_stop(Clock::now());
  }
  ~HeldThread() {
    if (!held_) return;
    break_at(0);
    ptrace(PTRACE_DETACH, thread_, nullptr, 0L);
  }

  pid_t id() const { return thread_; }
  bool held() const { return held_; }
  bool was_in_system_call() const {
    return ptrace(PTRACE_PEEKUSER, thread_, offsetof(user, regs.orig_rax), nullptr) >= 0;
  }

  /// A hardware breakpoint, which leaves the code and the other threads alone; 0 for none.
  void break_at(std::uint64_t address) const {
    ptrace(PTRACE_POKEUSER, thread_, offsetof(user, u_debugreg[0]), address);
    ptrace(PTRACE_POKEUSER, thread_, offsetof(user, u_debugreg[7]), address != 0 ? 1L : 0L);
  }

  /// True if it reached the breakpoint.
  bool run_for(std::chrono::microseconds time) {
    ptrace(PTRACE_CONT, thread_, nullptr, 0L);
    return await_stop(Clock::now() + time);
  }

 private:
  /// Never blocks, since a thread may be dying or in a wait that nothing interrupts.
  bool await_stop(Clock::time_point deadline) {
    for (bool asked = false; Clock::now() < deadline + std::chrono::seconds(1);) {
      int status = 0;
      const pid_t changed = waitpid(thread_, &status, __WALL | WNOHANG);
      if (changed < 0 || (changed > 0 && !WIFSTOPPED(status))) break;
      if (changed > 0 && WSTOPSIG(status) == SIGTRAP) return status >> 16 == 0;
      if (changed > 0) ptrace(PTRACE_CONT, thread_, nullptr, static_cast<long>(WSTOPSIG(status)));
      if (Clock::now() >= deadline && (!asked || changed > 0)) {
        asked = true;
        ptrace(PTRACE_INTERRUPT, thread_, nullptr, 0L);
      }
      std::this_thread::sleep_for(std::chrono::microseconds(30));
    }
    return held_ = false;
  }

  pid_t thread_;
  bool held_;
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
  return Unwinder(thread).record(thread, overflow ? "stack-overflow" : sigabbrev_np(signal), address);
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

std::string sample_stacks(pid_t pid, HeldThread& thread, bool busy) {
  using namespace std::chrono_literals;
  Unwinder unwinder(pid);
  std::string records = unwinder.record(thread.id(), "sample", 0);
  for (int left = 24; left > 0 && busy && thread.held(); --left) {
    thread.run_for(50us);
    records += unwinder.record(thread.id(), "sample", 0);
  }
  for (int left = 64; left > 0 && busy && thread.held() && unwinder.return_address() != 0; --left) {
    thread.break_at(unwinder.return_address());
    // By its own time, since a busy machine may not run it at all for a while.
    const std::chrono::nanoseconds enough = processor_time(thread.id()) + 15ms;
    bool returned = false;
    for (int slice = 0; slice < 30 && !returned && thread.held() && processor_time(thread.id()) < enough;
         ++slice) {
      returned = thread.run_for(8ms);
    }
    if (!returned) break;
    records += unwinder.record(thread.id(), "sample", 0);
  }
  return records;
}

std::string sample_busy_thread(pid_t pid, int signal) {
  const pid_t running = running_thread(pid);
  // The others are held too, or Go's scheduler would move the work to one of them.
  std::deque<HeldThread> threads;
  HeldThread* chosen = nullptr;
  for (const pid_t id : thread_ids(pid)) {
    HeldThread& thread = threads.emplace_back(id);
    const auto merit = [&](const HeldThread& one) {
      return std::pair(one.held() && !one.was_in_system_call(), one.id() == running);
    };
    if (chosen == nullptr || merit(thread) > merit(*chosen)) chosen = &thread;
  }
  if (chosen == nullptr) return {};
  std::string records = chosen->held() ? sample_stacks(pid, *chosen, running != 0) : "";
  tgkill(pid, chosen->id(), signal);
  return records;
}

}  // namespace

std::string sample_and_signal(pid_t pid, int signal) {
  // A scheduler such as Go's may be caught between threads, so a busy program with several is looked at
  // again.
  const int rounds = thread_ids(pid).size() > 1 && running_thread(pid) != 0 ? 3 : 1;
  std::string records;
  for (int round = 1; round <= rounds; ++round) {
    // On a thread of its own, whose end frees whatever it still traces. A thread that died while it was
    // held would otherwise keep its process from ever being reaped.
    records += std::async(std::launch::async, sample_busy_thread, pid, round == rounds ? signal : 0).get();
    if (round < rounds) std::this_thread::sleep_for(std::chrono::milliseconds(3));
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

#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <deque>
#include <future>

#include "fzt/base/duration.h"
#include "fzt/exec/procfs_internal.h"
#include "fzt/exec/tracer_internal.h"
#include "fzt/exec/unwinder_internal.h"

namespace fzt {
namespace {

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

}  // namespace fzt

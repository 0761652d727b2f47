#include <dlfcn.h>

#include "agent.h"
#include "raw.h"

// glibc's own entry point, which no sanitizer intercepts.
extern "C" int __sigaction(int, const struct sigaction*, struct sigaction*);

#ifndef __x86_64__
#error "The agent reads x86-64 signal contexts."
#endif

namespace fzt::agent {
namespace {

using namespace std::string_view_literals;
using Handler = void (*)(int, siginfo_t*, void*);

/// Sanitizers install their handlers before this is set, and the program its own after.
bool watching = false;
struct sigaction own_handlers[NSIG];

int next_sigaction(int number, const struct sigaction* action, struct sigaction* previous) {
  static decltype(&next_sigaction) next = nullptr;
  if (next == nullptr) next = reinterpret_cast<decltype(next)>(dlsym(RTLD_NEXT, "sigaction"));
  return next(number, action, previous);
}

void install(int number, Handler handler) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  __sigaction(number, &action, nullptr);
}

[[noreturn]] void die_by(int number) {
  const struct sigaction standard {};
  __sigaction(number, &standard, nullptr);
  call(SYS_tgkill, call(SYS_getpid), call(SYS_gettid), number);
  end_process(128 + number);
}

struct Fault {
  int signal = 0;
  std::string_view kind;
  std::uintptr_t address;
  Backtrace trace;
} fault;

void capture_fault(int number, const siginfo_t* info, ucontext_t* context) {
  greg_t* registers = context->uc_mcontext.gregs;
  const greg_t pc = registers[REG_RIP];
  const greg_t sp = registers[REG_RSP];
  fault.signal = number;
  fault.address = fault_address(*info);
  fault.kind = fatal_signal_name(number);
  if (number == SIGSEGV && near_stack_pointer(fault.address, sp)) fault.kind = "stack-overflow"sv;
  // After a call through a bad pointer there is no frame to unwind, but the caller's is intact.
  if (number == SIGSEGV && fault.address == static_cast<std::uintptr_t>(pc)) {
    registers[REG_RIP] = *reinterpret_cast<greg_t*>(sp) - 1;
    registers[REG_RSP] += 8;
  }
  unwind(fault.trace, context);
  registers[REG_RIP] = pc;
  registers[REG_RSP] = sp;
}

void on_fatal_signal(int number, siginfo_t* info, void* context) {
  // Entered again if unwinding a damaged stack faults; the frames so far are still worth having.
  static bool entered = false;
  if (!__atomic_exchange_n(&entered, true, __ATOMIC_SEQ_CST)) {
    capture_fault(number, info, static_cast<ucontext_t*>(context));
  }
  write_record(fault.kind, fault.address, fault.trace);
  die_by(fault.signal);
}

/// Stands in front of the program's own handler, which may hide the fault behind a plain exit.
void on_handled_signal(int number, siginfo_t* info, void* context) {
  if (fault.signal == 0) {
    capture_fault(number, info, static_cast<ucontext_t*>(context));
    write_text("\n==0==NOTE: fzt: the program handles this signal"sv);
    write_record(fault.kind, fault.address, fault.trace);
  }
  own_handlers[number].sa_sigaction(number, info, context);
}

void on_sample_signal(int, siginfo_t*, void* context) {
  unwind(fault.trace, static_cast<ucontext_t*>(context));
  write_record("sample"sv, 0, fault.trace);
  die_by(SIGKILL);
}

void provide_signal_stack() {
  constexpr std::size_t size = 128 << 10;
  stack_t stack{};
  if (call(SYS_sigaltstack, nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  static char memory[size];
  stack = {memory, 0, size};
  call(SYS_sigaltstack, &stack, nullptr);
}

bool is_fault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL;
}
bool is_function(sighandler_t handler) { return handler != SIG_DFL && handler != SIG_IGN; }

}  // namespace

void watch_signals() {
  provide_signal_stack();
  for (const FatalSignal& fatal : kFatalSignals) {
    struct sigaction current {};
    __sigaction(fatal.number, nullptr, &current);
    if (current.sa_handler == SIG_DFL) install(fatal.number, on_fatal_signal);
  }
  install(kSampleSignal, on_sample_signal);
  watching = true;
}

FZT_EXPORT int sigaction(int number, const struct sigaction* action, struct sigaction* previous) noexcept {
  if (!watching || !is_fault(number)) return next_sigaction(number, action, previous);
  const struct sigaction own_before = own_handlers[number];
  struct sigaction wrapped {};
  if (action != nullptr && is_function(action->sa_handler)) {
    wrapped = own_handlers[number] = *action;
    wrapped.sa_sigaction = on_handled_signal;
    wrapped.sa_flags |= SA_SIGINFO;
    action = &wrapped;
  }
  const int result = next_sigaction(number, action, previous);
  if (result == 0 && previous != nullptr && previous->sa_sigaction == on_handled_signal)
    *previous = own_before;
  return result;
}

FZT_EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  struct sigaction action {};
  struct sigaction previous {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

}  // namespace fzt::agent

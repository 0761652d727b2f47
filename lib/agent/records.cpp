#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <climits>
#include <cstdlib>

#include "agent.h"
#include "raw.h"

namespace fzt::agent {
namespace {

const char* log_path = nullptr;
char executable[PATH_MAX];

/// Gathers text, so that a record takes few writes.
class Writer {
 public:
  ~Writer() { flush(); }

  void put(char c) {
    if (size_ == sizeof text_) flush();
    text_[size_++] = c;
  }
  void put(std::string_view text) {
    for (const char c : text) put(c);
  }
  void put_c_string(const char* text) {
    while (*text != '\0') put(*text++);
  }
  void put_number(std::uintptr_t number, unsigned base) {
    if (number >= base) put_number(number / base, base);
    put("0123456789abcdef"[number % base]);
  }

 private:
  void flush() {
    write_text({text_, size_});
    size_ = 0;
  }

  char text_[2048];
  std::size_t size_ = 0;
};

struct Walk {
  Backtrace& trace;
  /// Frames are skipped up to the one that a signal interrupted.
  bool skipping;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* argument) {
  Walk& walk = *static_cast<Walk*>(argument);
  int interrupted = 0;
  const std::uintptr_t pc = _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted != 0) walk.skipping = false;
  // A return address is stepped back into its call, as the sanitizers do.
  if (!walk.skipping && pc != 0) walk.trace.frames[walk.trace.depth++] = interrupted != 0 ? pc : pc - 1;
  return walk.trace.depth == Backtrace::kMost ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

using namespace std::string_view_literals;

void start_records() {
  log_path = getenv(kLogVariable);
  call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", executable, sizeof executable - 1);
}

bool records_go_to_log() { return log_path != nullptr; }

void write_text(std::string_view text) {
  const long fd = log_path == nullptr
                      ? STDERR_FILENO
                      : call(SYS_openat, AT_FDCWD, log_path, O_WRONLY | O_APPEND | O_CREAT, 0600);
  call(SYS_write, fd, text.data(), text.size());
  if (log_path != nullptr) call(SYS_close, fd);
}

void unwind(Backtrace& trace, const ucontext_t* interrupted) {
  trace.depth = 0;
  Walk walk{trace, interrupted != nullptr};
  _Unwind_Backtrace(add_frame, &walk);
}

void write_record(std::string_view kind, std::uintptr_t address, const Backtrace& trace) {
  Writer out;
  out.put("\n==0==ERROR: fzt: "sv);
  out.put(kind);
  out.put(" on address 0x"sv);
  out.put_number(address, 16);
  out.put('\n');
  for (int i = 0; i < trace.depth; ++i) {
    const std::uintptr_t pc = trace.frames[i];
    dl_find_object object;
    const link_map* module =
        _dl_find_object(reinterpret_cast<void*>(pc), &object) == 0 ? object.dlfo_link_map : nullptr;
    out.put("    #"sv);
    out.put_number(i, 10);
    out.put(" 0x"sv);
    out.put_number(pc, 16);
    out.put(" ("sv);
    out.put_c_string(module == nullptr ? "<null>" : module->l_name[0] == '\0' ? executable : module->l_name);
    out.put("+0x"sv);
    out.put_number(module == nullptr ? 0 : pc - module->l_addr, 16);
    out.put(") "sv);
    out.put(kFrameMark);
    out.put('\n');
  }
}

void write_record(std::string_view kind, std::uintptr_t address) {
  Backtrace trace;
  unwind(trace);
  write_record(kind, address, trace);
}

/// A Rust panic unwinds the stack before the process ends, so its stack is taken as it starts.
FZT_EXPORT _Unwind_Reason_Code _Unwind_RaiseException(_Unwind_Exception* exception) {
  static decltype(&_Unwind_RaiseException) next = nullptr;
  if (next == nullptr) next = reinterpret_cast<decltype(next)>(dlsym(RTLD_NEXT, "_Unwind_RaiseException"));
  // "MOZ\0RUST", in the byte order of older and of newer releases.
  if (exception->exception_class == 0x4d4f5a0052555354 || exception->exception_class == 0x54535552005a4f4d) {
    write_record("unwinding"sv);
  }
  return next(exception);
}

}  // namespace fzt::agent

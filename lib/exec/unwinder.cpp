#include <fmt/core.h>

#include "fzt/agent/protocol.h"
#include "fzt/exec/unwinder_internal.h"

namespace fzt {
namespace {

/// Unwinding needs no debug file, and the standard search for one may ask a server.
int no_debug_file(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*, GElf_Word,
                  char**) {
  return -1;
}
constexpr Dwfl_Callbacks kUnwinderCallbacks = {dwfl_linux_proc_find_elf, no_debug_file, nullptr, nullptr};

}  // namespace

Unwinder::Unwinder(pid_t pid) : session_(dwfl_begin(&kUnwinderCallbacks), dwfl_end) {
  dwfl_linux_proc_report(session_.get(), pid);
  dwfl_report_end(session_.get(), nullptr, nullptr);
  dwfl_linux_proc_attach(session_.get(), pid, true);
}

std::string Unwinder::record(pid_t thread, std::string_view kind, std::uint64_t address) {
  frames_.clear();
  depth_ = 0;
  return_address_ = 0;
  dwfl_getthread_frames(session_.get(), thread, add_frame, this);
  return frames_.empty() ? ""
                         : fmt::format("\n==0==ERROR: fzt: {} on address {:#x}\n{}", kind, address, frames_);
}

int Unwinder::add_frame(Dwfl_Frame* frame, void* argument) {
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

}  // namespace fzt

#pragma once

#include <elfutils/libdwfl.h>

#include <cstdint>
#include <memory>
#include <string>

namespace fzt {

/// Unwinds another process's threads.
class Unwinder {
 public:
  /// The caller traces the threads, and stops each before its record is taken.
  explicit Unwinder(pid_t pid);

  /// In the agent's format; empty if there are no frames.
  std::string record(pid_t thread, std::string_view kind, std::uint64_t address);

  /// Where the last record's innermost function returns to; 0 if unknown.
  std::uint64_t return_address() const { return return_address_; }

 private:
  static int add_frame(Dwfl_Frame* frame, void* argument);

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
  std::string frames_;
  int depth_ = 0;
  std::uint64_t return_address_ = 0;
};

}  // namespace fzt

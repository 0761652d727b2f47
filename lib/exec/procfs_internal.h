#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

/// Reading /proc. A process that has gone reads as empty.
namespace fzt {

/// The process and its descendants, parents first.
std::vector<pid_t> process_tree(pid_t root);
std::uint64_t resident_bytes(pid_t pid);
/// A thread that is using the CPU; 0 if all are waiting.
pid_t running_thread(pid_t pid);

std::chrono::nanoseconds processor_time(pid_t thread);
std::vector<pid_t> thread_ids(pid_t pid);

struct MappedFile {
  std::string path;
  /// Where the file's first byte is.
  std::uint64_t address;
};
std::vector<MappedFile> mapped_files(pid_t pid);

}  // namespace fzt

#include <fmt/core.h>
#include <re2/re2.h>
#include <unistd.h>

#include <fstream>

#include "fzt/base/file.h"
#include "fzt/exec/procfs_internal.h"

namespace fzt {
namespace {

std::vector<fs::path> threads_of(pid_t pid) {
  std::vector<fs::path> threads;
  std::error_code error;
  for (fs::directory_iterator at(fmt::format("/proc/{}/task", pid), error), end; !error && at != end;
       at.increment(error)) {
    threads.push_back(at->path());
  }
  return threads;
}

}  // namespace

std::vector<pid_t> process_tree(pid_t root) {
  std::vector<pid_t> tree = {root};
  for (std::size_t i = 0; i < tree.size(); ++i) {
    for (const fs::path& thread : threads_of(tree[i])) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) tree.push_back(child);
    }
  }
  return tree;
}

std::uint64_t resident_bytes(pid_t pid) {
  std::uint64_t total = 0;
  std::uint64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid)) >> total >> resident;
  return resident * getpagesize();
}

pid_t running_thread(pid_t pid) {
  pid_t busiest = 0;
  std::uint64_t longest = 0;
  for (const fs::path& thread : threads_of(pid)) {
    static const RE2 running(R"(\) R(?: \S+){10} (\d+) [^)]*$)");
    std::string line;
    std::getline(std::ifstream(thread / "stat"), line);
    if (std::uint64_t time = 0; RE2::PartialMatch(line, running, &time) && (busiest == 0 || time > longest)) {
      busiest = std::stoi(thread.filename());
      longest = time;
    }
  }
  return busiest;
}

std::chrono::nanoseconds processor_time(pid_t thread) {
  std::int64_t time = 0;
  std::ifstream(fmt::format("/proc/{}/schedstat", thread)) >> time;
  return std::chrono::nanoseconds(time);
}

std::vector<pid_t> thread_ids(pid_t pid) {
  std::vector<pid_t> ids;
  for (const fs::path& thread : threads_of(pid)) ids.push_back(std::stoi(thread.filename()));
  return ids;
}

std::vector<MappedFile> mapped_files(pid_t pid) {
  static const RE2 file_start(R"(([0-9a-f]+)-\S+ \S+ 0+ \S+ \S+ +(/.*))", RE2::Latin1);
  std::vector<MappedFile> files;
  std::ifstream maps(fmt::format("/proc/{}/maps", pid));
  for (std::string line; std::getline(maps, line);) {
    MappedFile file{};
    if (RE2::FullMatch(line, file_start, RE2::Hex(&file.address), &file.path) &&
        (files.empty() || files.back().path != file.path)) {
      files.push_back(file);
    }
  }
  return files;
}

}  // namespace fzt

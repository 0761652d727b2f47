#include "fzt/base/command.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "fzt/base/descriptor.h"
#include "fzt/base/error.h"
#include "fzt/base/file.h"

namespace fzt {

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> environment_with(const Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

CommandResult run_command(const std::vector<std::string>& argv, const CommandOptions& options) {
  Descriptor streams[3];
  for (Descriptor& stream : streams) {
    stream = Descriptor(memfd_create("fzt", MFD_CLOEXEC));
    if (!stream) throw_errno("cannot run " + argv[0]);
  }
  write_all(streams[0].get(), options.input, argv[0]);
  lseek(streams[0].get(), 0, SEEK_SET);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int fd = 0; fd < 3; ++fd) posix_spawn_file_actions_adddup2(&actions, streams[fd].get(), fd);
  if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, argv[0].c_str(), &actions, nullptr, c_strings(argv).data(),
                                 c_strings(environment_with(options.environment)).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_errno("cannot run " + argv[0], error);

  int status = 0;
  rusage usage{};
  while (wait4(pid, &status, 0, &usage) < 0) {
    if (errno != EINTR) throw_errno(argv[0]);
    if (options.stop != nullptr && *options.stop) kill(pid, SIGINT);
  }
  const auto contents = [&](int fd) {
    lseek(streams[fd].get(), 0, SEEK_SET);
    return read_all(streams[fd].get(), argv[0]);
  };
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), contents(1), contents(2),
          usage.ru_maxrss};
}

}  // namespace fzt

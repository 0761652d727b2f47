#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>

#include <algorithm>

#include "fzt/agent/protocol.h"
#include "fzt/agent/raw.h"
#include "fzt/exec/channel_internal.h"
#include "fzt/exec/process_internal.h"
#include "fzt/exec/procfs_internal.h"
#include "fzt/exec/tracer_internal.h"

namespace fzt {
namespace {

using namespace std::chrono_literals;

/// How often a long run's memory, and Ctrl-C, are looked at.
constexpr auto kTick = 20ms;
/// Output is left in the pipe for this long at first, so that a report's many writes wake nobody.
constexpr auto kQuietStart = 4ms;

/// Returns the keeper's pid. `descriptors` become its 1, 2, 3, ...
pid_t spawn_keeper(const Launch& launch, const std::vector<int>& descriptors) {
  std::vector<std::string> argv = {runtime_file("fzt-keeper"),
                                   launch.scratch,
                                   launch.folder,
                                   launch.standard_input,
                                   std::to_string(launch.descriptors.size()),
                                   launch.program};
  argv.insert(argv.end(), launch.argv.begin(), launch.argv.end());
  const int count = static_cast<int>(descriptors.size());
  // Copied out of the way first, since one may sit where another is to go.
  std::vector<Descriptor> copies;
  for (const int fd : descriptors) {
    if (!copies.emplace_back(fcntl(fd, F_DUPFD_CLOEXEC, count + 1)))
      throw_errno("cannot start " + launch.argv[0]);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < count; ++i) posix_spawn_file_actions_adddup2(&actions, copies[i].get(), i + 1);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, count + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  // A session of its own keeps Ctrl-C from reaching the target, where it would look like a crash.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, argv[0].c_str(), &actions, &attributes, c_strings(argv).data(),
                                c_strings(environment_with(launch.environment)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_errno("cannot start " + argv[0], error);
  return pid;
}

}  // namespace

Process::Process(const Launch& launch, const RunnerOptions& options)
    : name_(launch.argv[0]), monitor_(options.monitor), memory_limit_(options.memory_limit) {
  SocketPair control(SOCK_SEQPACKET);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw_errno("cannot start " + name_);
  output_ = Descriptor(ends[0]);
  const Descriptor written(ends[1]);
  fcntl(output_.get(), F_SETFL, O_NONBLOCK);
  std::vector<int> descriptors = {written.get(), written.get(), control.theirs.get()};
  descriptors.insert(descriptors.end(), launch.descriptors.begin(), launch.descriptors.end());
  keeper_ = spawn_keeper(launch, descriptors);
  control_ = std::move(control.ours);
}

Process::~Process() {
  agent::send_message(control_.get(), agent::KeeperOrder::quit);
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Process::start() {
  agent::KeeperNews news{};
  if (!agent::send_message(control_.get(), agent::KeeperOrder::start) ||
      !agent::receive_message(control_.get(), news)) {
    throw Error(fmt::format("cannot run {}: fzt-keeper has gone", name_));
  }
  if (news.event == agent::KeeperNews::failed) {
    if (news.value == ENOENT)
      throw Error(fmt::format("cannot run {}: it or its interpreter was not found", name_));
    throw_errno("cannot run " + name_, news.value);
  }
  pid_ = news.value;
}

Process::Event Process::await(int channel, Clock::time_point deadline) {
  monitor_.throw_if_stopped();
  pollfd watched[] = {{channel, POLLIN, 0}, {control_.get(), POLLIN, 0}, {output_.get(), POLLIN, 0}};
  Clock::time_point now = Clock::now();
  Clock::time_point tick = now + kQuietStart;
  for (nfds_t count = 2;;) {
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(std::min(tick, deadline) - now);
    poll(watched, count, static_cast<int>(std::max<std::int64_t>(wait.count(), 0)));
    if ((watched[0].revents & POLLIN) != 0) return Event::message;
    if (watched[0].revents != 0) watched[0].fd = -1;
    if (watched[1].revents != 0) {
      agent::KeeperNews news{};
      if (!agent::receive_message(control_.get(), news))
        throw Error(fmt::format("{}: fzt-keeper was killed", name_));
      wait_status_ = news.value;
      return Event::ended;
    }
    if (watched[2].revents != 0) drain();
    now = Clock::now();
    if (now >= deadline) return Event::timed_out;
    if (now < tick) continue;
    monitor_.throw_if_stopped();
    if (count == 3 && over_memory_limit()) return Event::out_of_memory;
    count = 3;
    tick = now + kTick;
  }
}

Process::Event Process::await_command(int channel, const Target& target, const InputFile& input,
                                      Duration timeout) {
  const Clock::time_point give_up = Clock::now() + kStartUpLimit + timeout;
  for (Duration left = timeout;;) {
    const Event event = await(channel, Clock::now() + left);
    left = timeout - input.time_since_read();
    if (event != Event::timed_out || target.driver == Driver::none || left <= Duration(0) ||
        Clock::now() > give_up)
      return event;
  }
}

bool Process::over_memory_limit() const {
  return memory_limit_ != 0 && std::ranges::any_of(process_tree(pid_), [&](pid_t pid) {
           return resident_bytes(pid) > memory_limit_;
         });
}

Execution Process::stop_at_limit(Event limit, int signal, int channel, std::size_t skipped) {
  const std::vector<pid_t> tree = process_tree(pid_);
  std::string samples;
  if (signal != 0 && tree.size() > skipped) {
    const auto first = tree.begin() + static_cast<std::ptrdiff_t>(skipped);
    const auto busy = std::find_if(first, tree.end(), running_thread);
    samples = sample_and_signal(busy != tree.end() ? *busy : *first, signal);
    memory_limit_ *= 2;
    await(channel, Clock::now() + 500ms);
  }
  return {.end = limit == Event::timed_out ? Execution::End::timed_out : Execution::End::out_of_memory,
          .output = take_output() + samples};
}

void Process::drain() {
  char buffer[64 << 10];
  // Bounded, so that a target that never stops printing still meets its deadline.
  for (int reads = 0; reads < 32; ++reads) {
    const ssize_t got = read(output_.get(), buffer, sizeof buffer);
    if (got > 0) capture_.append({buffer, static_cast<std::size_t>(got)});
    if (got < static_cast<ssize_t>(sizeof buffer)) return;
  }
}

bool Process::has_printed(std::string_view text) {
  drain();
  return capture_.holds(text);
}

std::string Process::take_output() {
  drain();
  return capture_.take();
}

}  // namespace fzt

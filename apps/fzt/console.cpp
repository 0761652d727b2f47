#include "console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "fzt/base/command.h"
#include "fzt/base/file.h"

namespace fzt::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> stop_requested = false;

/// No SA_RESTART, so that blocking calls return.
void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) {
    stop_requested = true;
    alarm(5);  // In case fzt is blocked where it cannot see the request, as on a stalled pipe.
  };
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  std::signal(SIGALRM, [](int) { _exit(130); });
  // Failed writes are reported as errors.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool is_terminal(int fd) { return isatty(fd) != 0 && environment_value("TERM") != "dumb"; }

}  // namespace

Console::Console() : next_draw_(Clock::now() + 200ms) {
  catch_stop_signals();
  monitor_.stop = &stop_requested;
  monitor_.on_note = [this](std::string_view text) {
    if (!quiet) complain(text);
  };
  monitor_.on_detail = [this](std::string_view text) {
    if (verbose) complain(text);
  };
  if (is_terminal(STDERR_FILENO)) {
    monitor_.on_progress = [this](auto... arguments) { draw_progress(arguments...); };
  }
}

Console::~Console() { erase_progress(); }

Style Console::style() const {
  return {is_terminal(STDOUT_FILENO) && environment_value("NO_COLOR").empty(), verbose};
}

void Console::print(std::string_view result) {
  const std::lock_guard lock(mutex_);
  erase_progress();
  write_all(STDOUT_FILENO, result, "standard output");
}

void Console::complain(std::string_view text) {
  const std::lock_guard lock(mutex_);
  erase_progress();
  std::fputs(fmt::format("fzt: {}\n", printable(text)).c_str(), stderr);
}

void Console::draw_progress(std::string_view activity, std::size_t done, std::size_t total) {
  const std::lock_guard lock(mutex_);
  const auto now = Clock::now();
  if (quiet || now < next_draw_) return;
  next_draw_ = now + 100ms;
  constexpr std::size_t width = 24;
  std::string line = printable(activity);
  if (total > 0) {
    line += fmt::format(" [{:<{}}] {}/{}", std::string(width * std::min(done, total) / total, '#'), width,
                        done, total);
  }
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1)
    line = line.substr(0, window.ws_col - 1);
  std::fputs(("\r" + line + "\033[K").c_str(), stderr);
  progress_shown_ = true;
}

void Console::erase_progress() {
  if (progress_shown_) std::fputs("\r\033[K", stderr);
  progress_shown_ = false;
}

}  // namespace fzt::cli

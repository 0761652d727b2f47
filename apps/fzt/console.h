#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "fzt/base/duration.h"
#include "fzt/base/monitor.h"
#include "fzt/output/style.h"

namespace fzt::cli {

/// The terminal: results on stdout; notes and a progress bar on stderr; Ctrl-C.
class Console {
 public:
  Console();
  ~Console();

  bool json = false;
  bool quiet = false;
  bool verbose = false;

  const Monitor& monitor() const { return monitor_; }
  Style style() const;

  /// Writes to stdout. Throws Error if that fails.
  void print(std::string_view result);
  /// Writes "fzt: TEXT" to stderr, even with -q.
  void complain(std::string_view text);

  /// Prints a workflow's result through its render_json or render_text.
  template <class Result>
  void show(const Result& result) {
    print(json ? render_json(result) : render_text(result, style()));
  }

 private:
  void draw_progress(std::string_view activity, std::size_t done, std::size_t total);
  void erase_progress();

  Monitor monitor_;
  std::mutex mutex_;
  bool progress_shown_ = false;
  Clock::time_point next_draw_;
};

}  // namespace fzt::cli

#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string_view>

#include "fzt/base/error.h"

namespace fzt {

/// How a caller watches and stops long work. Every member is optional; callbacks come from any thread.
struct Monitor {
  /// May be set from a signal handler.
  const std::atomic<bool>* stop = nullptr;
  /// `total` is 0 when unknown.
  std::function<void(std::string_view activity, std::size_t done, std::size_t total)> on_progress;
  /// Something the user should know, such as which target was chosen.
  std::function<void(std::string_view)> on_note;
  /// Detail for -v.
  std::function<void(std::string_view)> on_detail;

  bool stopped() const { return stop != nullptr && stop->load(std::memory_order_relaxed); }
  void throw_if_stopped() const {
    if (stopped()) throw Interrupted();
  }
  void progress(std::string_view activity, std::size_t done, std::size_t total) const {
    if (on_progress) on_progress(activity, done, total);
  }
  void note(std::string_view text) const {
    if (on_note) on_note(text);
  }
  void detail(std::string_view text) const {
    if (on_detail) on_detail(text);
  }
};

}  // namespace fzt

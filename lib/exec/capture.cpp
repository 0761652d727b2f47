#include <algorithm>
#include <cstring>
#include <utility>

#include "fzt/agent/protocol.h"
#include "fzt/exec/capture_internal.h"

namespace fzt {
namespace {

constexpr std::size_t kHead = 64 << 10;
constexpr std::size_t kBeforeReport = 16 << 10;
constexpr std::size_t kTail = 256 << 10;
constexpr std::size_t kWindow = 4 * kTail;
constexpr std::string_view kGap = "\n[output left out]\n";

std::size_t first_report(std::string_view text) {
  std::size_t first = std::string_view::npos;
  for (const std::string_view sign : {agent::kFrameMark, std::string_view("\n\ngoroutine ")}) {
    const auto* at = static_cast<const char*>(memmem(text.data(), text.size(), sign.data(), sign.size()));
    if (at != nullptr) first = std::min<std::size_t>(first, at - text.data());
  }
  return first;
}

}  // namespace

void Capture::append(std::string_view text) {
  window_ += text;
  if (window_.size() < kWindow) return;
  std::size_t dropped = window_.size() - kTail;
  const std::size_t report = has_report_ ? std::string::npos : first_report(window_);
  const bool holds_report = report < dropped + kBeforeReport;
  const std::size_t from = holds_report ? report - std::min(report, kBeforeReport) : dropped;
  if (kept_.empty()) kept_.append(window_, 0, std::min(kHead, from)).append(from > kHead ? kGap : "");
  if (holds_report) {
    kept_.append(window_, from, kTail);
    has_report_ = true;
    // Without a gap if the rest follows directly; a later drop then merely joins two lines.
    if (from + kTail < dropped) kept_ += kGap;
    dropped = std::max(dropped, from + kTail);
  }
  window_.erase(0, dropped);
}

std::string Capture::take() {
  std::string all = kept_.empty() ? std::move(window_) : kept_ + window_;
  *this = {};
  return all;
}

}  // namespace fzt

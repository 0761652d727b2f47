#include "fzt/workflow/analyzer.h"

#include <algorithm>

#include "fzt/base/text.h"

namespace fzt {
namespace {

/// Cuts `stack` to the frames that `sample` was also in: the calls that did not return in between. Only the
/// user's frames are compared, since a runtime's own dump and a tracer disagree on the rest.
void keep_common_frames(Stack& stack, const Stack& sample, const Signer& signer) {
  const std::vector<std::size_t> ours = signer.own_frames(stack);
  const std::vector<std::size_t> theirs = signer.own_frames(sample);
  // The first stack may have caught the thread in a scheduler or a signal handler.
  if (ours.empty() && !theirs.empty()) stack = sample;
  std::size_t common = 0;
  for (bool same_call = true; same_call && common < std::min(ours.size(), theirs.size()); ++common) {
    const Frame& our = stack[ours.rbegin()[common]];
    const Frame& their = sample[theirs.rbegin()[common]];
    if (our.function != their.function) break;
    same_call = our.line == their.line && (!our.file.empty() || our.offset == their.offset);
  }
  // Stacks that share nothing were cut short, or are of different threads.
  if (common > 0 && common < ours.size())
    stack.erase(stack.begin(), stack.begin() + ours.rbegin()[common - 1]);
}

}  // namespace

std::string Crash::cause() const { return clipped(cause_of(report), report.kind.size() + 200); }

Analyzer::Analyzer(const SignatureOptions& options, const std::vector<std::string>& folders)
    : symbolizer_(folders), sources_(folders), signer_(options, sources_) {}

Crash Analyzer::analyze(CrashReport report) {
  for (Stack* stack : {&report.stack, &report.allocated, &report.freed, &report.raced})
    *stack = symbolizer_.symbolize(*stack);
  for (const Stack& sample : report.samples)
    keep_common_frames(report.stack, symbolizer_.symbolize(sample), signer_);
  report.samples.clear();
  Signature signature = signer_.sign(report);
  for (const LoggedLine& line : report.logged) {
    if (report.message.empty() && line.place.line == signature.place.line) report.message = line.message;
  }
  return {std::move(report), std::move(signature)};
}

}  // namespace fzt

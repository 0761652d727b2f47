#include "fzt/workflow/analyzer.h"

#include <algorithm>

#include "fzt/base/text.h"

namespace fzt {
namespace {

/// Cuts `stack` to the frames that `sample` was also in: the calls that did not return in between.
void keep_common_frames(Stack& stack, const Stack& sample) {
  auto ours = stack.rbegin();
  auto theirs = sample.rbegin();
  // Go leaves this frame out of the stacks that it prints.
  if (theirs != sample.rend() && ours != stack.rend() && theirs->function == "runtime.goexit" &&
      ours->function != theirs->function)
    ++theirs;
  for (; ours != stack.rend() && theirs != sample.rend() && ours->function == theirs->function; ++theirs) {
    const bool same_call =
        ours->line == theirs->line && (!ours->file.empty() || ours->offset == theirs->offset);
    ++ours;
    if (!same_call) break;
  }
  // Stacks that share nothing were cut short, or are of different threads.
  if (ours != stack.rbegin()) stack.erase(stack.begin(), ours.base());
}

}  // namespace

std::string Crash::cause() const {
  constexpr std::size_t longest = 200;
  if (report.message.empty()) return report.kind;
  const bool continues =
      report.message.starts_with("on ") || report.message.starts_with("with ") || report.message[0] == '(';
  return report.kind + (continues ? " " : ": ") + report.message.substr(0, longest) +
         (report.message.size() > longest ? "..." : "");
}

Analyzer::Analyzer(const SignatureOptions& options, const std::vector<std::string>& folders)
    : symbolizer_(folders), sources_(folders), signer_(options, sources_) {}

Crash Analyzer::analyze(CrashReport report) {
  for (Stack* stack : {&report.stack, &report.allocated, &report.freed, &report.raced})
    *stack = symbolizer_.symbolize(*stack);
  for (const Stack& sample : report.samples) keep_common_frames(report.stack, symbolizer_.symbolize(sample));
  report.samples.clear();
  Signature signature = signer_.sign(report);
  for (const LoggedLine& line : report.logged) {
    if (report.message.empty() && line.place.line == signature.place.line) report.message = line.message;
  }
  return {std::move(report), std::move(signature)};
}

}  // namespace fzt

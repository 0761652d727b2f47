#include "fzt/report/parse.h"

#include <cstdlib>

#include "fzt/signature/signature.h"
#include "fzt/symbolize/sources.h"

/// Any text parses, as a log and as a run's output, and whatever is found has a signature.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  std::vector<fzt::CrashReport> reports = fzt::parse_log(text);
  const fzt::RunFacts facts{.ended_badly = true,
                            .exit_code = static_cast<int>(size % 4) - 1,
                            .sampled = size % 5 == 0,
                            .go_test = size % 3 == 0};
  if (auto report = fzt::parse_output(text, facts)) reports.push_back(std::move(*report));
  fzt::Sources sources;
  const fzt::Signer signer({}, sources);
  for (const fzt::CrashReport& report : reports) {
    const fzt::Signature signature = signer.sign(report);
    if (signature.id.size() != 16 || signature.trail.size() != report.stack.size()) std::abort();
  }
  return 0;
}

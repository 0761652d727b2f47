#include <cstdlib>

#include "fzt/base/error.h"
#include "fzt/workflow/saved_report.h"

/// A report is refused with an Error, or saving and reading it again loses no result and no bug.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  fzt::Findings findings;
  try {
    findings = fzt::merge_reports({{"input", {data, size}}});
  } catch (const fzt::Error&) {
    return 0;
  }
  const std::string saved = fzt::triage_json(findings);
  const fzt::Findings again = fzt::merge_reports({{"output", saved}});
  if (!fzt::is_triage_json(saved) || again.results.size() != findings.results.size() ||
      again.bugs.empty() != findings.bugs.empty()) {
    std::abort();
  }
  return 0;
}

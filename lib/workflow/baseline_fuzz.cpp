#include <algorithm>
#include <cstdlib>

#include "fzt/base/error.h"
#include "fzt/workflow/baseline.h"

/// A baseline is refused with an Error, or an update keeps each of its notes.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  fzt::Baseline baseline;
  try {
    baseline = fzt::parse_baseline({data, size}, "input");
  } catch (const fzt::Error&) {
    return 0;
  }
  const fzt::Baseline updated = fzt::updated_baseline(baseline, {});
  if (fzt::parse_baseline(fzt::format_baseline(updated), "output").entries != updated.entries) std::abort();
  for (const fzt::BaselineEntry& entry : baseline.entries) {
    const bool kept = std::ranges::count(updated.entries, entry.note, &fzt::BaselineEntry::note) != 0;
    if (!kept && !entry.note.empty()) std::abort();
  }
  return 0;
}

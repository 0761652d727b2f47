#pragma once

#include <string>
#include <utility>
#include <vector>

#include "fzt/base/bytes.h"
#include "fzt/workflow/findings.h"

/// The JSON report of `triage`, which is also how shards are brought together. See docs/reports.md.
namespace fzt {

std::string triage_json(const Findings& findings);

/// Whether `contents` begins as a report does, however it has been re-indented. A report that was cut
/// short still counts, so that merging it fails rather than running it as an input.
bool is_triage_json(ByteView contents);

/// What one run over all the reports' inputs would have found, before any baseline. Throws Error for a
/// damaged or interrupted report, a missing or repeated shard, and reports whose ids cannot be compared.
Findings merge_reports(const std::vector<std::pair<std::string, std::string>>& names_and_texts);

}  // namespace fzt

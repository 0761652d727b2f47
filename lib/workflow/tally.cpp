#include "fzt/workflow/tally.h"

#include <re2/re2.h>

#include <algorithm>

namespace fzt {

/// Process ids and the names of private folders would make equal runs give different reports.
CallPath call_path_of(Crash crash, const InputResult& result) {
  static const RE2 pid(R"((==|\(pid=)\d+(==|\)))", RE2::Latin1);
  static const RE2 scratch(R"(/fzt-\w{6}/)", RE2::Latin1);
  RE2::GlobalReplace(&crash.report.text, pid, "\\10\\2");
  RE2::GlobalReplace(&crash.report.text, scratch, "/fzt/");
  return {
      std::move(crash.signature), std::move(crash.report), {result.input, result.size, result.reproduce}, {}};
}

Outcome outcome_of(const InputResult& result, const Crash& crash) {
  if (result.failures < result.runs) return Outcome::flaky;
  return crash.signature.kind == "timeout" ? Outcome::timeout : Outcome::fail;
}

void Tally::append(Tally other) {
  std::ranges::move(other.results, std::back_inserter(results));
  std::ranges::move(other.paths, std::back_inserter(paths));
  complete = complete && other.complete;
}

void Tally::add_failure(InputResult result, Crash crash) {
  result.outcome = outcome_of(result, crash);
  result.cause = crash.cause();
  paths.push_back(call_path_of(std::move(crash), result));
  paths.back().inputs = {result.input};
  // A log may hold several failures, and is still one input.
  if (results.empty() || results.back().input != result.input) results.push_back(std::move(result));
}

Findings Tally::into_findings(KeyDetail key) && {
  Findings findings{.results = std::move(results), .key = key, .complete = complete};
  group_into_bugs(std::move(paths), findings);
  return findings;
}

}  // namespace fzt

#include "fzt/workflow/tally.h"

#include <re2/re2.h>

#include <algorithm>

namespace fzt {
namespace {

/// Process ids and the names of private folders would make equal runs give different reports.
void mask_what_varies(std::string& report) {
  static const RE2 pid(R"((==|\(pid=)\d+(==|\)))", RE2::Latin1);
  static const RE2 scratch(R"(/fzt-\w{6}/)", RE2::Latin1);
  RE2::GlobalReplace(&report, pid, "\\10\\2");
  RE2::GlobalReplace(&report, scratch, "/fzt/");
}

}  // namespace

void Tally::append(Tally other) {
  std::ranges::move(other.results, std::back_inserter(results));
  for (CallPath& path : other.paths.take()) paths.add(std::move(path));
  complete = complete && other.complete;
}

void Tally::note_failure(InputResult& result, Crash crash) {
  result.outcome = result.failures < result.runs       ? Outcome::flaky
                   : crash.signature.kind == "timeout" ? Outcome::timeout
                                                       : Outcome::fail;
  result.cause = crash.cause();
  paths.add({std::move(crash.signature),
             std::move(crash.report),
             {result.input, result.size, result.reproduce},
             {result.input}});
}

Findings Tally::into_findings(KeyDetail key) && {
  Findings findings{.results = std::move(results), .key = key, .complete = complete};
  std::vector<CallPath> all = paths.take();
  for (CallPath& path : all) mask_what_varies(path.report.text);
  group_into_bugs(std::move(all), findings);
  return findings;
}

}  // namespace fzt

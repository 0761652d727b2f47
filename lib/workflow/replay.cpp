#include "fzt/workflow/replay.h"

#include <fmt/format.h>

#include <set>

#include "fzt/base/file.h"
#include "fzt/exec/go_package.h"
#include "fzt/workflow/baseline.h"
#include "fzt/workflow/survey.h"

namespace fzt {
namespace {

/// Replaces each Go package among `paths` by its corpus folders, and returns its fuzz targets.
std::set<TargetChoice> expand_go_packages(std::vector<std::string>& paths, const RunOptions& options) {
  std::set<TargetChoice> targets;
  std::vector<std::string> expanded;
  TargetFinder finder(options);
  for (const std::string& path : paths) {
    const std::vector<std::string> names = go_fuzz_names(path);
    if (names.empty()) expanded.push_back(path);
    for (const std::string& name : names) {
      if (!options.fuzz.empty() && name != options.fuzz) continue;
      const std::string corpus = (fs::path(path) / "testdata/fuzz" / name).lexically_normal();
      if (fs::exists(corpus)) expanded.push_back(corpus);
      targets.insert(finder.choose(corpus + '/'));
    }
  }
  paths = std::move(expanded);
  return targets;
}

}  // namespace

Findings replay(const ReplayOptions& options, const Monitor& monitor) {
  const KeyDetail key = options.run.signature().key;
  const Baseline baseline = options.baseline.empty() ? Baseline{.key = key} : read_baseline(options.baseline);
  baseline.require_fit(key);

  std::vector<std::string> paths = options.paths;
  std::set<TargetChoice> with_seeds = expand_go_packages(paths, options.run);
  std::vector<Input> inputs = gather_inputs(paths, false, options.run, monitor);
  const auto nothing_ran = [&] {
    return Error(fmt::format("{}: no inputs, so nothing ran", fmt::join(options.paths, ", ")));
  };
  const bool has_files = !inputs.empty();
  if (!has_files && with_seeds.empty()) throw nothing_ran();
  keep_shard(inputs, options.shard, options.run.jobs);
  if (options.shard.index != 1) with_seeds.clear();

  auto groups = by_target(std::move(inputs), options.run);
  for (const TargetChoice& choice : with_seeds) groups[choice];
  Tally all;
  try {
    for (const auto& [choice, group] : groups) {
      Subject subject(choice, options.run, monitor);
      all.append(
          survey(subject, group, {.repeat = options.repeat, .shared_process = options.shared_process}));
      if (with_seeds.contains(choice) && subject.target().driver == Driver::go_test)
        all.append(survey_go_seeds(subject));
    }
  } catch (const Interrupted&) {
    all.complete = false;
  }
  if (all.results.empty() && all.complete && !has_files && options.shard.index == 1) throw nothing_ran();

  Findings findings = std::move(all).into_findings(key);
  findings.shard = options.shard.index;
  findings.shards = options.shard.count;
  if (!options.baseline.empty()) apply_baseline(baseline, findings);
  return findings;
}

void require_a_run(const Findings& findings) {
  if (findings.results.empty() || findings.count(Outcome::error) < findings.results.size()) return;
  throw Error(fmt::format("no input ran: {}: {}", findings.results[0].input, findings.results[0].cause));
}

}  // namespace fzt

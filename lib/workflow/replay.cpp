#include "fzt/workflow/replay.h"

#include <set>

#include "fzt/workflow/baseline.h"
#include "fzt/workflow/go_corpus.h"
#include "fzt/workflow/go_seeds.h"
#include "fzt/workflow/survey.h"

namespace fzt {

Findings replay(const ReplayOptions& options, const Monitor& monitor) {
  const KeyDetail key = options.run.signature().key;
  const Baseline baseline = options.baseline.empty() ? Baseline{.key = key} : read_baseline(options.baseline);
  baseline.require_fit(key);

  std::vector<std::string> paths = options.paths;
  std::set<TargetChoice> with_seeds;
  TargetFinder finder(options.run);
  for (const GoFuzz& fuzz : expand_go_packages(paths, options.run.fuzz))
    with_seeds.insert(finder.choose(as_folder(fuzz.corpus_folder())));
  std::vector<Input> inputs = gather_inputs(paths, false, options.run, monitor);
  const bool has_files = !inputs.empty();
  if (!has_files && with_seeds.empty()) throw nothing_ran(options.paths);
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
  if (all.results.empty() && all.complete && !has_files && options.shard.index == 1)
    throw nothing_ran(options.paths);

  Findings findings = std::move(all).into_findings(key);
  findings.shard = options.shard.index;
  findings.shards = options.shard.count;
  if (!options.baseline.empty()) apply_baseline(baseline, findings);
  return findings;
}

}  // namespace fzt

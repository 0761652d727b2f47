#include "fzt/workflow/go_seeds.h"

#include <fmt/core.h>

#include <mutex>

#include "fzt/base/parallel.h"

namespace fzt {

Tally survey_go_seeds(Subject& subject) {
  Tally seeds;
  std::mutex mutex;
  std::atomic<unsigned> next = 0;
  // Go does not say how many there are, so each worker goes on until it asks for one that does not run.
  parallel_for(subject.workers(), subject.workers(), [&](std::size_t, unsigned) {
    for (Target target = subject.target();;) {
      target.go_seed = fmt::format("seed#{}", next++);
      const Execution execution = make_runner(RunnerKind::process, target, subject.runner_options())
                                      ->run({}, {.timeout = subject.timeout()});
      if (!execution.input_read) return;
      InputResult result{.input = fmt::format("{}{}/{}", target.folder == "." ? "" : target.folder + ':',
                                              target.go_fuzz, target.go_seed),
                         .runs = 1};
      std::optional<Crash> crash = subject.judge(execution);
      const std::lock_guard lock(mutex);
      if (crash) {
        result.failures = 1;
        result.reproduce = subject.reproduce_command(result.input, true);
        seeds.note_failure(result, std::move(*crash));
      }
      seeds.results.push_back(std::move(result));
    }
  });
  return seeds;
}

}  // namespace fzt

#include "fzt/workflow/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "fzt/base/parallel.h"

namespace fzt {

Error no_coverage_error(const Target& target) {
  const std::string_view advice =
      target.driver == Driver::go_test
          ? "leave it out, and fzt builds the package itself, or build it with `go test -c -fuzz=.`"
      : !target.preloadable || target.wrapper
          ? "name a dynamically linked binary built with `clang -fsanitize=fuzzer` or afl-clang-fast, not a "
            "static one or a wrapper"
          : "build it with `clang -fsanitize=fuzzer` or afl-clang-fast";
  return Error(fmt::format("{} has no coverage that fzt can read; {}", target.argv[0], advice));
}

CoverageMeter::CoverageMeter(Subject& subject, const std::vector<Input>& inputs, bool edges_only)
    : subject_(subject),
      inputs_(inputs),
      edges_only_(edges_only),
      pool_(subject.make_pool(Isolation::shared, inputs[0].path)) {
  if (pool_->kind() == RunnerKind::process) throw no_coverage_error(subject.target());
}

std::optional<Features> CoverageMeter::run(std::size_t index, unsigned worker) {
  Case loaded;
  try {
    loaded = subject_.load(inputs_[index]);
  } catch (const Error&) {
    return std::nullopt;
  }
  Execution execution =
      pool_->run(worker, loaded.fed(), {.timeout = subject_.timeout(), .want_stack = false});
  if (execution.end == Execution::End::not_run || failure_of(execution, subject_.target()))
    return std::nullopt;
  if (!execution.input_read && index == 0 && !loaded.fed().empty()) throw subject_.unread_error(execution);
  Features& features = execution.features;
  if (edges_only_) {
    for (std::uint32_t& feature : features) feature = feature >> kFeatureClassBits << kFeatureClassBits;
  }
  return std::move(features);
}

std::vector<std::optional<Features>> CoverageMeter::measure(const std::vector<std::size_t>& indexes,
                                                            std::size_t batch) {
  std::vector<std::optional<Features>> measured(indexes.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(
      (indexes.size() + batch - 1) / batch, subject_.workers(), [&](std::size_t number, unsigned worker) {
        pool_->reset(worker);
        bool warm = false;
        for (std::size_t i = number * batch; i < std::min(indexes.size(), (number + 1) * batch); ++i) {
          // A process's first run also covers its lazy set-up, which is no merit of that input.
          measured[i] = run(indexes[i], worker);
          if (measured[i] && !warm && pool_->kind() != RunnerKind::main)
            measured[i] = run(indexes[i], worker);
          warm = measured[i].has_value();
          if (!warm) pool_->reset(worker);
          subject_.monitor().progress("measuring coverage", ++done, indexes.size());
        }
      });
  return measured;
}

}  // namespace fzt

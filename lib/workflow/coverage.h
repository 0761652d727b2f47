#pragma once

#include <optional>
#include <vector>

#include "fzt/workflow/subject.h"

namespace fzt {

using Features = std::vector<std::uint32_t>;

/// Measures what inputs cover.
class CoverageMeter {
 public:
  /// `subject` must have been made with coverage. Throws Error, saying how to build one, if it has none.
  CoverageMeter(Subject& subject, const std::vector<Input>& inputs, bool edges_only);

  /// The features of the inputs at `indexes`; nothing for one that fails or cannot run. Inputs share a
  /// process in fixed batches, so that the answer does not depend on the number of workers.
  std::vector<std::optional<Features>> measure(const std::vector<std::size_t>& indexes, std::size_t batch);

 private:
  std::optional<Features> run(std::size_t index, unsigned worker);

  Subject& subject_;
  const std::vector<Input>& inputs_;
  bool edges_only_;
  std::unique_ptr<RunnerPool> pool_;
};

/// The error for a target that shows no coverage.
Error no_coverage_error(const Target& target);

}  // namespace fzt

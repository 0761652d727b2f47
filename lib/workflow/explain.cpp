#include "fzt/workflow/explain.h"

#include <algorithm>

#include "fzt/workflow/selection.h"

namespace fzt {
namespace {

/// Reports progress, and stops when asked to.
class WatchedExperiments : public Oracle {
 public:
  WatchedExperiments(BugOracle& oracle, const Monitor& monitor) : oracle_(oracle), monitor_(monitor) {}

  unsigned workers() const override { return oracle_.workers(); }
  Answer test(const Values& candidate, unsigned worker) override { return oracle_.test(candidate, worker); }
  void commit(const Values& /*candidate*/, Answer /*answer*/) override {
    monitor_.throw_if_stopped();
    monitor_.progress("explaining: " + counted(++experiments_, "experiment"), 0, 0);
  }

 private:
  BugOracle& oracle_;
  const Monitor& monitor_;
  std::size_t experiments_ = 0;
};

}  // namespace

Explanation explain_bug(BugOracle& oracle, const Values& values, const Monitor& monitor) {
  oracle.set_isolation(std::max(oracle.isolation(), Isolation::clean));
  WatchedExperiments watched(oracle, monitor);
  return explain_values(values, watched);
}

Explained explain(const ExplainOptions& options, const Monitor& monitor) {
  const Input input = single_input(options.input);
  Subject subject(TargetFinder(options.run).choose(input.path), options.run, monitor);
  const Case original = subject.load(input, true);
  BugOracle oracle(subject, original, input.path);
  Explained result{.input = input.path};
  if (oracle.bug() != nullptr) {
    result.bug = *oracle.bug();
    result.typed = original.typed;
    result.flaky = oracle.is_flaky();
    result.explanation = explain_bug(oracle, original.values, monitor);
  }
  result.runs = oracle.runs();
  return result;
}

}  // namespace fzt

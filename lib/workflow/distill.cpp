#include "fzt/workflow/distill.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "fzt/base/file.h"
#include "fzt/base/hash.h"
#include "fzt/exec/go_package.h"
#include "fzt/workflow/coverage.h"
#include "fzt/workflow/go_corpus.h"
#include "fzt/workflow/selection.h"
#include "fzt/workflow/set_cover.h"
#include "fzt/workflow/survey.h"

namespace fzt {
namespace {

/// How many inputs share a process.
constexpr std::size_t kCoverageBatch = 250;

class Distiller {
 public:
  Distiller(const DistillOptions& options, Subject& subject, std::vector<Input> inputs)
      : options_(options),
        subject_(subject),
        inputs_(std::move(inputs)),
        meter_(subject, inputs_, options.edges_only),
        sets_(inputs_.size()) {}

  Distilled run() {
    measure_all();
    bound_ = feature_bound(sets_);
    if (bound_ == 0 && result_.set_aside.results.size() < inputs_.size())
      throw no_coverage_error(subject_.target());
    if (result_.set_aside.count(Outcome::error) == inputs_.size()) require_a_run(result_.set_aside);
    describe_coverage();
    copy(checked_cover());
    return std::move(result_);
  }

 private:
  bool is_protected(const Input& input) const {
    const std::string name(base_name(input.path));
    return std::ranges::any_of(options_.keep, [&](const std::string& glob) {
      return fnmatch(glob.c_str(), name.c_str(), 0) == 0 || fnmatch(glob.c_str(), input.path.c_str(), 0) == 0;
    });
  }

  /// Returns those of `indexes` that gave no coverage.
  std::vector<std::size_t> measure(const std::vector<std::size_t>& indexes, std::size_t batch) {
    std::vector<std::optional<Features>> measured = meter_.measure(indexes, batch);
    std::vector<std::size_t> failed;
    for (std::size_t i = 0; i < indexes.size(); ++i) {
      if (measured[i]) sets_[indexes[i]].features = std::move(*measured[i]);
      if (!measured[i]) failed.push_back(indexes[i]);
    }
    return failed;
  }

  void measure_all() {
    std::vector<std::size_t> all(inputs_.size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<std::size_t> suspects = measure(all, kCoverageBatch);
    std::vector<Input> failing;
    failing.reserve(suspects.size());
    for (const std::size_t index : suspects) failing.push_back(inputs_[index]);

    // From clean state, some may pass after all.
    Tally rerun = survey(subject_, failing, {});
    if (!rerun.complete) throw Interrupted();
    std::vector<std::size_t> cleared;
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      if (rerun.results[i].outcome == Outcome::pass) cleared.push_back(suspects[i]);
    }
    std::erase_if(rerun.results, [](const InputResult& result) { return result.outcome == Outcome::pass; });
    result_.set_aside = std::move(rerun).into_findings(options_.run.signature().key);
    // What passes but cannot be measured might cover anything.
    for (const std::size_t index : measure(cleared, 1)) sets_[index].required = true;

    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      sets_[i].cost = inputs_[i].size;
      sets_[i].required = sets_[i].required || is_protected(inputs_[i]);
      result_.input_bytes += inputs_[i].size;
    }
    result_.inputs = inputs_.size();
  }

  void describe_coverage() {
    DiscoveryTimes discovered = discovery_times(inputs_);
    std::vector<Duration> first_seen(bound_, Duration::max());
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      const Duration time = discovered.times.empty() ? Duration(0) : discovered.times[i];
      for (const std::uint32_t feature : sets_[i].features)
        first_seen[feature] = std::min(first_seen[feature], time);
    }
    for (std::size_t feature = 0, last_edge = SIZE_MAX; feature < bound_; ++feature) {
      if (first_seen[feature] == Duration::max()) continue;
      ++result_.features;
      if (feature >> kFeatureClassBits != last_edge) ++result_.edges;
      last_edge = feature >> kFeatureClassBits;
    }
    std::erase(first_seen, Duration::max());
    result_.growth = {
        discovered.times.empty() ? std::vector<Growth::Point>() : growth_points(std::move(first_seen)),
        std::move(discovered.source), options_.edges_only ? "edges" : "features"};
  }

  /// Runs the cover. A feature that does not show again was owed to earlier inputs or to chance, so it is
  /// struck from the inputs that were picked for it, and others that have it get their turn.
  std::vector<std::size_t> checked_cover() {
    constexpr int most_rounds = 4;
    for (int round = 1;; ++round) {
      std::vector<std::size_t> cover = small_cover(sets_);
      std::vector<bool> shown(bound_);
      for (const std::optional<Features>& features : meter_.measure(cover, kCoverageBatch)) {
        if (!features) continue;
        for (const std::uint32_t feature : *features) {
          if (feature < bound_) shown[feature] = true;
        }
      }
      std::set<std::uint32_t> missing;
      for (const std::size_t index : cover) {
        std::erase_if(sets_[index].features, [&](std::uint32_t feature) {
          return !shown[feature] && (missing.insert(feature), true);
        });
      }
      unstable_.insert(missing.begin(), missing.end());
      if (missing.empty() || round == most_rounds) {
        result_.unstable_features =
            std::ranges::count_if(unstable_, [&](std::uint32_t feature) { return !shown[feature]; });
        return cover;
      }
    }
  }

  /// Each keeps its name, unless another file has it.
  void copy(const std::vector<std::size_t>& cover) {
    result_.output = options_.output;
    for (const std::size_t index : cover) {
      subject_.monitor().throw_if_stopped();
      const Bytes contents = read_input(inputs_[index]);
      std::string path = fs::path(options_.output) / base_name(inputs_[index].path);
      if (create_file(path, contents) == Created::different_exists) {
        path += '-' + sha1_hex(contents).substr(0, 16);
        if (create_file(path, contents) == Created::different_exists)
          throw Error(path + ": another file has this name");
      }
      result_.kept.push_back({inputs_[index].path, path});
      result_.kept_bytes += contents.size();
    }
  }

  const DistillOptions& options_;
  Subject& subject_;
  std::vector<Input> inputs_;
  CoverageMeter meter_;
  std::vector<CoverSet> sets_;
  std::size_t bound_ = 0;
  std::set<std::uint32_t> unstable_;
  Distilled result_;
};

}  // namespace

Distilled distill(const DistillOptions& options, const Monitor& monitor) {
  std::vector<std::string> paths;
  const std::vector<std::string> corpora = with_go_corpora(options.paths, options.run.fuzz, false, monitor);
  for (const std::string& path : corpora) {
    if (is_within(options.output, path)) {
      throw Error(fmt::format("{}: the output is in {}, which fzt never changes; choose another folder",
                              options.output, path));
    }
    // A Go target may have only the corpus in the cache.
    if (fs::exists(path) || !go_fuzz_of(path)) paths.push_back(path);
  }
  std::vector<Input> inputs = gather_inputs(paths, false, options.run, monitor);
  TargetFinder finder(options.run);
  const TargetChoice choice = finder.choose(inputs.empty() ? corpora[0] + '/' : inputs[0].path);
  if (std::ranges::any_of(inputs, [&](const Input& input) { return finder.choose(input.path) != choice; })) {
    throw Error(
        "these inputs are for several targets; distill each corpus by itself, or name one target after --");
  }
  const bool with_cache = choice.argv.empty() && !options.without_go_cache;
  const std::optional<std::string> cache =
      with_cache ? find_go_cache({choice.package, choice.fuzz}, monitor) : std::nullopt;
  if (cache &&
      std::ranges::none_of(paths, [&](const std::string& path) { return same_file(path, *cache); })) {
    std::ranges::move(gather_inputs({*cache}, false, options.run, monitor), std::back_inserter(inputs));
  }
  if (inputs.empty()) throw nothing_ran(options.paths);
  make_folder(options.output);
  require_writable(options.output + "/input");
  if (!fs::is_empty(options.output))
    monitor.note(options.output + " is not empty; its files stay, and are not counted");
  Subject subject(choice, options.run, monitor, true);
  return Distiller(options, subject, std::move(inputs)).run();
}

}  // namespace fzt

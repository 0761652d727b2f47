#include "fzt/workflow/triage.h"

#include <fmt/core.h>

#include <utility>

#include "fzt/base/file.h"
#include "fzt/workflow/baseline.h"
#include "fzt/workflow/explain.h"
#include "fzt/workflow/go_corpus.h"
#include "fzt/workflow/saved_logs.h"
#include "fzt/workflow/shrink.h"

namespace fzt {
namespace {

/// A crash that passes may be flaky, so it is tried again.
constexpr unsigned kSecondChances = 2;

constexpr std::size_t kLargestExplained = 1024;

Tally tally_of(Findings merged) {
  Tally tally{.results = std::move(merged.results)};
  for (Bug& bug : merged.bugs) {
    for (CallPath& path : bug.paths) tally.paths.add(std::move(path));
  }
  return tally;
}

class TriageRun {
 public:
  TriageRun(const TriageOptions& options, const Monitor& monitor)
      : options_(options), monitor_(monitor), finder_(options.run) {}

  Findings find_bugs() {
    std::vector<std::string> paths = options_.paths;
    expand_go_packages(paths, options_.run.fuzz);
    std::vector<Input> inputs = gather_inputs(paths, true, options_.run, monitor_);
    drop_own_output(inputs, paths, options_.output);
    if (inputs.empty()) throw nothing_ran(options_.paths, "crashes or logs");
    keep_shard(inputs, options_.shard, options_.run.jobs);

    KeyDetail key = options_.run.signature().key;
    Tally all;
    try {
      if (options_.run.target.empty()) key = read_saved_runs(inputs, all).value_or(key);
      for (const auto& [choice, group] : by_target(std::move(inputs), options_.run)) {
        all.append(survey(subject_for(choice), group,
                          {.repeat = options_.repeat, .second_chances = kSecondChances}));
      }
    } catch (const Interrupted&) {
      all.complete = false;
    }
    Findings findings = std::move(all).into_findings(key);
    findings.shard = options_.shard.index;
    findings.shards = options_.shard.count;
    return findings;
  }

  /// Saves the smallest input, and minimizes it if asked. A bug from a log, or from another machine's
  /// shard, may have no input here.
  void save_inputs(Bug& bug) {
    const Example& smallest = bug.smallest().smallest;
    if (smallest.reproduce.empty()) return;
    try {
      const Input input = single_input(smallest.input);
      Subject& subject = subject_for(finder_.choose(input.path));
      const Case original = subject.load(input, true);
      bug.specimen = save(bug, "input", subject, original, original.values, read_input(input));
      if (!options_.minimize || monitor_.stopped()) return;
      BugOracle oracle(subject, original, input.path);
      const Shrunk shrunk =
          oracle.bug() != nullptr ? shrink(oracle, original.values, options_.max_time, monitor_) : Shrunk();
      if (oracle.bug() == nullptr || !same_bug(oracle.bug()->signature, bug.smallest().signature))
        throw Error("it did not fail that way again");
      bug.minimized =
          save(bug, "minimized", subject, original, shrunk.values, subject.file_for(original, shrunk.values));
      // Each experiment on a hang or on exhausted memory takes too long.
      const bool quick = bug.signature().kind != "timeout" && bug.signature().kind != "out-of-memory" &&
                         shrunk.end == ShrinkEnd::finished &&
                         payload_size(shrunk.values) <= kLargestExplained;
      if (quick) bug.explanation = explain_bug(oracle, shrunk.values, monitor_);
    } catch (const Interrupted&) {
      return;
    } catch (const OutputFailed& failure) {
      throw Error(failure.message);
    } catch (const Error& error) {
      monitor_.note(fmt::format("bug {}: its input was not {}: {}", bug.id,
                                bug.specimen ? "minimized" : "saved", error.what()));
    }
  }

  std::vector<std::string> source_folders() const {
    std::vector<std::string> folders;
    for (const auto& [choice, subject] : subjects_) folders.push_back(subject->target().folder);
    return folders;
  }

 private:
  struct OutputFailed {
    std::string message;
  };

  /// Returns the key that merged reports were made with.
  std::optional<KeyDetail> read_saved_runs(std::vector<Input>& inputs, Tally& all) {
    SavedRuns saved = take_saved_runs(inputs, options_.run, monitor_);
    if (saved.reports && !saved.logs.results.empty()) {
      // The folders of `triage -o` hold each bug's report as text too.
      monitor_.note(fmt::format("merging reports, so passing over {} beside them",
                                counted(saved.logs.results.size(), "other file")));
    }
    const std::optional<KeyDetail> key = saved.reports ? std::optional(saved.reports->key) : std::nullopt;
    all.append(saved.reports ? tally_of(std::move(*saved.reports)) : std::move(saved.logs));
    return key;
  }

  Subject& subject_for(const TargetChoice& choice) {
    const auto known = subjects_.find(choice);
    if (known != subjects_.end()) return *known->second;
    auto subject = std::make_unique<Subject>(choice, options_.run, monitor_);
    return *(subjects_[choice] = std::move(subject));
  }

  Specimen save(const Bug& bug, std::string_view name, const Subject& subject, const Case& original,
                Values values, Bytes file) const {
    const fs::path folder = fs::path(options_.output) / bug.id;
    const std::string path = folder / name;
    try {
      make_folder(folder);
      write_file(path, file);
    } catch (const Error& error) {
      throw OutputFailed{error.what()};
    }
    return {std::move(file), std::move(values), original.typed,
            subject.reproduce_command(path, subject.is_native(*original.entry.format)), path};
  }

  const TriageOptions& options_;
  const Monitor& monitor_;
  TargetFinder finder_;
  std::map<TargetChoice, std::unique_ptr<Subject>> subjects_;
};

}  // namespace

Triage triage(const TriageOptions& options, const Monitor& monitor) {
  if (options.update_baseline && options.baseline.empty())
    throw Error("--update-baseline needs --baseline FILE");
  if (options.minimize && options.output.empty()) throw Error("minimized inputs need an output folder");
  const bool gated = !options.baseline.empty();
  const bool creates_baseline = options.update_baseline && !fs::exists(options.baseline);
  const Baseline baseline = gated && !creates_baseline ? read_baseline(options.baseline) : Baseline();
  if (options.update_baseline) require_writable(options.baseline);
  if (!options.output.empty()) {
    make_folder(options.output);
    require_writable(options.output + "/report.json");
  }

  TriageRun run(options, monitor);
  Findings findings = run.find_bugs();
  if (gated && (!options.update_baseline || baseline.fits(findings.key))) apply_baseline(baseline, findings);
  for (std::size_t i = 0; i < findings.bugs.size() && !options.output.empty(); ++i) {
    monitor.progress(options.minimize ? "minimizing" : "saving", i, findings.bugs.size());
    run.save_inputs(findings.bugs[i]);
  }
  const bool all_ran = findings.count(Outcome::error) == 0;
  if (options.update_baseline) {
    // An input that could not run may be the only one for a listed bug, so then nothing is dropped.
    const bool complete = std::exchange(findings.complete, findings.complete && all_ran);
    write_baseline(options.baseline, baseline, findings);
    findings.complete = complete;
    monitor.note(fmt::format("{} now lists every bug found", options.baseline));
  }
  return {std::move(findings), run.source_folders()};
}

}  // namespace fzt

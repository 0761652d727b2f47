// A new `go test` process for each input. Go reads inputs only from ./testdata, so the process runs in a
// mirror of the package's module, made of symlinks, whose corpus folder holds just that input.

#include <fmt/core.h>

#include <csignal>

#include "fzt/exec/go_internal.h"
#include "fzt/exec/go_package.h"
#include "fzt/exec/process_internal.h"
#include "fzt/exec/runners_internal.h"
#include "fzt/exec/verdict_internal.h"

namespace fzt {
namespace {

fs::path module_root(const fs::path& package) {
  for (fs::path folder = package; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "go.mod")) return folder;
  }
  return package;
}

/// Makes real folders along `inner`, each holding links to everything beside the next.
void mirror(fs::path real, fs::path copy, const fs::path& inner) {
  for (const fs::path& step : inner) {
    fs::create_directory(copy);
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(real, absent)) {
      if (entry.path().filename() != step) fs::create_symlink(entry.path(), copy / entry.path().filename());
    }
    real /= step;
    copy /= step;
  }
  fs::create_directory(copy);
}

class GoTestRunner : public Runner {
 public:
  GoTestRunner(const Target& target, RunnerOptions options)
      : target_(target),
        options_(std::move(options)),
        name_(target.go_seed.empty() ? "input" : target.go_seed) {}

  Execution run(ByteView input, const RunLimits& limits) override {
    if (options_.coverage) throw RunnerUnfit("coverage cannot be read from a new process");
    if (corpus_.empty()) prepare();
    if (target_.go_seed.empty()) write_file(corpus_ + "/input", input);

    std::unique_ptr<Process> process =
        idle_ != nullptr ? std::move(idle_) : std::make_unique<Process>(launch_, options_);
    process->start();
    // The input's own time starts when Go says that it runs it.
    const std::string announcement = fmt::format("=== RUN   {}/{}\n", target_.go_fuzz, name_);
    const Clock::time_point give_up = Clock::now() + std::max(kStartUpLimit, limits.timeout);
    Process::Event event = Process::Event::timed_out;
    while (event == Process::Event::timed_out && !process->has_printed(announcement) &&
           Clock::now() < give_up) {
      event = process->await(-1, Clock::now() + std::chrono::milliseconds(5));
    }
    if (event == Process::Event::timed_out) event = process->await(-1, Clock::now() + limits.timeout);
    if (event != Process::Event::ended) {
      Execution stopped = process->stop_at_limit(event, limits.want_stack ? SIGQUIT : 0);
      stopped.input_read = contains(stopped.output, announcement);
      return stopped;
    }

    Execution execution{.output = process->take_output()};
    set_end(execution, process->wait_status());
    idle_ = std::move(process);
    execution.input_read = contains(execution.output, announcement);
    const bool clean_exit = execution.end == Execution::End::finished && execution.code == 0;
    if (clean_exit && execution.input_read && !contains(execution.output, "--- PASS: " + target_.go_fuzz)) {
      execution.end = Execution::End::left_harness;
    }
    return execution;
  }

 private:
  void prepare() {
    const fs::path package = fs::canonical(target_.folder);
    const fs::path root = module_root(package);
    const fs::path inside = package.lexically_relative(root);
    const fs::path corpus = GoFuzz{inside, target_.go_fuzz}.corpus_folder();
    mirror(root, scratch_ / "module", corpus);
    corpus_ = fs::path(scratch_ / "module") / corpus;
    launch_ = go_launch(target_, {fmt::format("-test.run=^{}$/^{}$", target_.go_fuzz, name_), "-test.v"},
                        scratch_.path());
    launch_.folder = fs::path(scratch_ / "module") / inside;
  }

  const Target& target_;
  RunnerOptions options_;
  std::string name_;
  TempFolder scratch_;
  std::string corpus_;
  Launch launch_;
  std::unique_ptr<Process> idle_;
};

}  // namespace

Launch go_launch(const Target& target, const std::vector<std::string>& flags, const std::string& scratch) {
  Launch launch{.program = target.program,
                .argv = target.argv,
                .environment = {{"GOTRACEBACK", "single"}},
                .folder = target.folder,
                .scratch = scratch};
  launch.argv.insert(launch.argv.end(), flags.begin(), flags.end());
  // As `go test` does. Failing fast would make a worker pass every input after its first failure.
  launch.argv.insert(launch.argv.end(), {"-test.paniconexit0", "-test.failfast=false"});
  return launch;
}

std::unique_ptr<Runner> make_go_test_runner(const Target& target, const RunnerOptions& options) {
  return std::make_unique<GoTestRunner>(target, options);
}

}  // namespace fzt

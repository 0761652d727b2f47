#include "fzt/workflow/replay.h"

#include "fzt/base/file.h"
#include "fzt/output/replay.h"
#include "run_options.h"

namespace fzt::cli {

void add_replay(Program& program) {
  struct Arguments : ReplayOptions {
    std::string junit;
  };
  const auto options = std::make_shared<Arguments>();
  CLI::App& command = program.add_command(
      "replay", "Run every input and list those that fail",
      {"fzt replay testdata/fuzz/FuzzParse/", "fzt replay corpus/ -- ./target",
       "fzt replay --repeat 20 crash.bin -- ./parser --strict @@"},
      [&program, options] {
        Console& console = program.console;
        complete_run_options(program, options->run);
        if (!options->junit.empty()) require_writable(options->junit);
        const Findings findings = replay(*options, console.monitor());
        if (!options->junit.empty()) write_file(options->junit, render_junit(findings));
        console.print(console.json ? render_replay_json(findings)
                                   : render_replay_text(findings, console.style()));
        require_a_run(findings);
        return findings.new_bugs() + findings.count(Outcome::error) > 0 ? kBadNews : kNothingToReport;
      });
  command.add_option("PATH", options->paths, "Inputs, folders, zip files, or a Go package")->required();
  add_repeat_option(command, options->repeat);
  command.add_flag("--shared-process", options->shared_process,
                   "Run many inputs in one process, as the engine does");
  add_baseline_option(command, options->baseline);
  command.add_option("--junit", options->junit, "Also write a JUnit report")->type_name("FILE");
  add_shard_option(command, options->shard);
  add_failure_options(command, options->run);
  add_run_options(command, options->run);
}

}  // namespace fzt::cli

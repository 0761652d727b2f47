#include "fzt/output/triage.h"

#include "fzt/base/file.h"
#include "fzt/workflow/saved_report.h"
#include "fzt/workflow/triage.h"
#include "run_options.h"

namespace fzt::cli {

void add_triage(Program& program) {
  const auto options = std::make_shared<TriageOptions>();
  CLI::App& command = program.add_command(
      "triage", "Group crashes by bug",
      {"fzt triage crashes/", "fzt triage out/ -o bugs --minimize -- ./target @@",
       "fzt triage crashes/ --baseline known-bugs.toml", "fzt triage ci-logs/"},
      [&program, options] {
        Console& console = program.console;
        complete_run_options(program, options->run);
        if (options->minimize && options->output.empty()) options->output = "fzt-triage";
        const Triage result = triage(*options, console.monitor());
        const Findings& findings = result.findings;
        if (!options->output.empty()) {
          Sources sources(result.source_folders);
          write_triage_folder(options->output, findings, sources);
          console.monitor().note("wrote " + (fs::path(options->output) / "index.html").string() +
                                 " and a folder for each bug");
        }
        console.print(console.json ? triage_json(findings) : render_triage_text(findings, console.style()));
        require_a_run(findings);
        if (findings.new_bugs() > 0 && !options->update_baseline) return kBadNews;
        if (findings.count(Outcome::error) > 0)
          throw Error(counted(findings.count(Outcome::error), "input") + " could not be run");
        return kNothingToReport;
      });
  command
      .add_option("PATH", options->paths,
                  "Crashes, a fuzzer's output folder, saved logs, or shards' JSON reports")
      ->required();
  command
      .add_option("-o,--output", options->output, "Write a folder per bug, an HTML page, SARIF and Markdown")
      ->type_name("DIR");
  command.add_flag("--minimize", options->minimize,
                   "Minimize and explain each bug's input (default DIR: fzt-triage)");
  add_duration_option(command, "--max-time", options->max_time, "Time limit for minimizing each bug");
  add_baseline_option(command, options->baseline);
  command.add_flag("--update-baseline", options->update_baseline,
                   "Rewrite the baseline to list the bugs found, keeping notes");
  add_repeat_option(command, options->repeat);
  add_shard_option(command, options->shard);
  add_failure_options(command, options->run);
  add_run_options(command, options->run);
}

}  // namespace fzt::cli

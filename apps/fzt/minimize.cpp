#include "fzt/output/minimize.h"

#include "run_options.h"

namespace fzt::cli {

void add_minimize(Program& program) {
  const auto options = std::make_shared<MinimizeOptions>();
  CLI::App& command = program.add_command(
      "minimize", "Shrink a failing input, keeping its bug",
      {"fzt minimize crash.bin -- ./target", "fzt minimize testdata/fuzz/FuzzParse/771e938e4458e983",
       "fzt minimize big.json --match 'bad key' -o small.json -- ./tool @@"},
      [&program, options] {
        complete_run_options(program, options->run);
        const Minimized result = minimize(*options, program.console.monitor());
        program.console.show(result);
        return result.bug ? kNothingToReport : kBadNews;
      });
  command.add_option("INPUT", options->input, "The failing input, which is never changed")->required();
  command
      .add_option("-o,--output", options->output,
                  "The result (default: INPUT.min, or Go's own name beside a Go entry)")
      ->type_name("FILE");
  add_duration_option(command, "--max-time", options->max_time,
                      "Stop after this long, keeping the best result");
  command.add_flag("--any-failure", options->any_failure, "Accept any crash, not just the same bug");
  add_failure_options(command, options->run);
  add_run_options(command, options->run);
}

}  // namespace fzt::cli

#include "fzt/output/explain.h"

#include "run_options.h"

namespace fzt::cli {

void add_explain(Program& program) {
  const auto options = std::make_shared<ExplainOptions>();
  CLI::App& command = program.add_command(
      "explain", "Show which bytes of a failing input matter, and how",
      {"fzt explain crash.bin.min -- ./target", "fzt explain testdata/fuzz/FuzzParse/771e938e4458e983"},
      [&program, options] {
        complete_run_options(program, options->run);
        const Explained result = explain(*options, program.console.monitor());
        program.console.show(result);
        return result.bug ? kNothingToReport : kBadNews;
      });
  command.add_option("INPUT", options->input, "The failing input, best minimized first")->required();
  add_failure_options(command, options->run);
  add_run_options(command, options->run);
}

}  // namespace fzt::cli

#include "fzt/output/distill.h"

#include "fzt/base/file.h"
#include "run_options.h"

namespace fzt::cli {

void add_distill(Program& program) {
  struct Arguments : DistillOptions {
    std::string svg;
  };
  const auto options = std::make_shared<Arguments>();
  CLI::App& command = program.add_command(
      "distill", "Keep a small part of a corpus that has the same coverage",
      {"fzt distill corpus/ -o small -- ./target", "fzt distill out/ -o seeds --edges --svg coverage.svg",
       "fzt distill testdata/fuzz/FuzzParse/ -o small --keep 'issue-*'"},
      [&program, options] {
        complete_run_options(program, options->run);
        if (!options->svg.empty()) require_writable(options->svg);
        const Distilled result = distill(*options, program.console.monitor());
        if (!options->svg.empty()) write_file(options->svg, render_svg(result.growth));
        program.console.show(result);
        return result.set_aside.results.empty() ? kNothingToReport : kBadNews;
      });
  command.add_option("PATH", options->paths, "Inputs, folders or zip files")->required();
  command.add_option("-o,--output", options->output, "The folder for the inputs that are kept")
      ->type_name("DIR")
      ->required();
  command.add_flag("--edges", options->edges_only, "Count edges only, not how often each is hit");
  command.add_option("--keep", options->keep, "Always keep inputs whose name or path matches; repeatable")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  command.add_option("--svg", options->svg, "Also draw coverage against discovery time")->type_name("FILE");
  command.add_flag("--no-go-cache", options->without_go_cache,
                   "Leave out the corpus that Go generated in its cache");
  add_run_options(command, options->run);
}

}  // namespace fzt::cli

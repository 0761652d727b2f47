#include "fzt/output/corpora.h"
#include "run_options.h"

namespace fzt::cli {

void add_show(Program& program) {
  const auto options = std::make_shared<ShowOptions>();
  CLI::App& command = program.add_command(
      "show", "Print an input's values, or sum up a corpus",
      {"fzt show crash.bin", "fzt show --layout=fdp --types='int32,string' crash.bin",
       "fzt show --go-cache testdata/fuzz/FuzzParse/"},
      [&program, options] {
        complete_run_options(program, options->run);
        const Shown shown = show(*options, program.console.monitor());
        program.console.show(shown);
        const auto has_errors = [](const CorpusSummary& corpus) { return !corpus.errors.empty(); };
        return std::ranges::any_of(shown.corpora, has_errors) ? kBadNews : kNothingToReport;
      });
  command.add_option("PATH", options->paths, "Inputs, folders, zip files, or a Go package (default: stdin)");
  add_go_cache_flag(command, options->go_cache);
  add_jobs_option(command, options->run);
  add_fuzz_option(command, options->run);
  add_input_options(command, options->run);
}

}  // namespace fzt::cli

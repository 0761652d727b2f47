#include "fzt/output/corpora.h"
#include "run_options.h"

namespace fzt::cli {

void add_check(Program& program) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command = program.add_command("check", "Find what makes go test reject or skip a corpus",
                                          {"fzt check", "fzt check --fix testdata/fuzz/FuzzParse/",
                                           "fzt check saved/FuzzParse/ -- ./parser.test"},
                                          [&program, options] {
                                            options->run.target = program.target;
                                            const CorpusCheck result =
                                                check(*options, program.console.monitor());
                                            program.console.show(result);
                                            return result.unfixed() > 0 ? kBadNews : kNothingToReport;
                                          });
  command.add_option("PATH", options->paths, "Go corpus folders, or folders to search for them (default: .)");
  command.add_flag("--fix", options->fix, "Apply the fixes that lose nothing");
  add_jobs_option(command, options->run);
  add_fuzz_option(command, options->run);
  add_types_option(command, options->run,
                   "The target's arguments, such as '[]byte,int64' (default: ask the target)");
}

}  // namespace fzt::cli

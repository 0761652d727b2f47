#include "fzt/output/corpora.h"
#include "run_options.h"

namespace fzt::cli {

void add_migrate(Program& program) {
  const auto options = std::make_shared<MigrateOptions>();
  CLI::App& command =
      program.add_command("migrate", "Rewrite a Go corpus after its target's arguments changed",
                          {"fzt migrate testdata/fuzz/FuzzParse/",
                           "fzt migrate testdata/fuzz/FuzzParse/ --map='2,1,int(5)' --apply",
                           "fzt migrate saved/FuzzParse/ --apply -- ./parser.test"},
                          [&program, options] {
                            options->run.target = program.target;
                            const Migration migration = migrate(*options, program.console.monitor());
                            program.console.show(migration);
                            return migration.lossy.empty() ? kNothingToReport : kBadNews;
                          });
  command.add_option("PATH", options->path, "A Go corpus folder or package (default: .)");
  command
      .add_option("--map", options->map,
                  "For each new argument: an old position, a value such as int(5), or _ for zero")
      ->type_name("LIST");
  command.add_flag("--apply", options->apply, "Carry out the plan, which is otherwise only shown");
  command.add_flag("--skip-cache", options->skip_cache, "Leave Go's generated corpus alone");
  command.add_flag("--skip-lossy", options->skip_lossy,
                   "Leave entries that would lose a value, and migrate the rest");
  add_jobs_option(command, options->run);
  add_fuzz_option(command, options->run);
  add_types_option(command, options->run,
                   "The new arguments, such as '[]byte,int64' (default: ask the target)");
}

}  // namespace fzt::cli

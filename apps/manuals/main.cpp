#include <cstdio>

#include "../fzt/entry.h"
#include "fzt/base/error.h"
#include "fzt/base/file.h"
#include "generate.h"

/// Writes FOLDER/man and FOLDER/completions from the program's own definitions.
int main(int argc, char** argv) {
  using namespace fzt;
  using namespace fzt::cli;
  try {
    if (argc != 2) throw Error("usage: fzt_manuals FOLDER");
    const fs::path man = fs::path(argv[1]) / "man";
    const fs::path completions = fs::path(argv[1]) / "completions";
    const ProgramHelp program = program_help();
    make_folder(man);
    make_folder(completions);
    write_file(man / "fzt.1", program_manual(program));
    for (const CommandHelp& command : program.commands) {
      write_file(man / ("fzt-" + command.name + ".1"), command_manual(command));
    }
    write_file(completions / "fzt.bash", bash_completion(program));
    write_file(completions / "_fzt", zsh_completion(program));
    write_file(completions / "fzt.fish", fish_completion(program));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

#pragma once

#include "help.h"

/// The ways into the program that need no CLI11, which is slow to compile.
namespace fzt::cli {

/// Returns the exit status.
int run_program(int argc, char** argv);
ProgramHelp program_help();

}  // namespace fzt::cli

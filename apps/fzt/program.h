#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "console.h"
#include "help.h"

namespace fzt::cli {

enum ExitStatus { kNothingToReport = 0, kBadNews = 1, kCouldNotRun = 2, kInterrupted = 130 };

/// The command line: its subcommands, and what they share.
class Program {
 public:
  Program();

  /// Adds a subcommand that has --json, -q and -v. `examples` are command lines, which end its help.
  /// It takes a target after `--` if one of them shows that.
  CLI::App& add_command(const std::string& name, const std::string& summary,
                        const std::vector<std::string>& examples, std::function<ExitStatus()> action);

  ExitStatus run(int argc, char** argv);
  ProgramHelp help() const;

  Console console;
  /// What followed `--`.
  std::vector<std::string> target;

 private:
  struct Command {
    std::vector<std::string> examples;
    std::function<ExitStatus()> action;
    std::ptrdiff_t common_options = 0;
  };

  ExitStatus dispatch(std::vector<std::string> words);
  CommandHelp help_for(const CLI::App& command) const;

  CLI::App app_;
  std::map<const CLI::App*, Command> commands_;
};

// Each subcommand's file defines one of these, which Program's constructor calls.
void add_minimize(Program& program);
void add_explain(Program& program);
void add_triage(Program& program);
void add_replay(Program& program);
void add_convert(Program& program);
void add_show(Program& program);
void add_check(Program& program);
void add_migrate(Program& program);
void add_distill(Program& program);

}  // namespace fzt::cli

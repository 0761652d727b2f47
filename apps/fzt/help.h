#pragma once

#include <string>
#include <vector>

/// The command line as plain data, from which --help, the manuals and the completions are all written.
namespace fzt::cli {

struct OptionHelp {
  /// "-j" and "--jobs"; either may be missing. For a positional argument, its name in capitals.
  std::vector<std::string> names;
  /// "N", "FILE"; empty for a flag.
  std::string value;
  /// Every value it takes, if they can be listed.
  std::vector<std::string> choices;
  std::string description;
  bool required = false;
  bool repeats = false;

  /// "-j, --jobs N".
  std::string label() const;
  /// The description, with the choices unless it names them itself.
  std::string explanation() const;
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<OptionHelp> arguments;
  std::vector<OptionHelp> options;
  std::vector<std::string> examples;
  bool takes_target = false;

  /// What follows the command's name: "PATH... [OPTION...] [-- TARGET ARG...]".
  std::string synopsis() const;
  /// With the target, if it takes one.
  std::vector<OptionHelp> all_arguments() const;
};

struct ProgramHelp {
  std::string summary;
  std::vector<CommandHelp> commands;
  std::vector<OptionHelp> options;
  std::vector<std::string> examples;
};

/// What --help prints, at most 80 columns wide apart from examples.
std::string help_text(const ProgramHelp& program);
std::string help_text(const CommandHelp& command);

}  // namespace fzt::cli

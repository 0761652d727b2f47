#pragma once

#include <string>

#include "../fzt/help.h"

namespace fzt::cli {

std::string program_manual(const ProgramHelp& program);
/// Throws Error if descriptions.cpp does not describe the command.
std::string command_manual(const CommandHelp& command);

std::string bash_completion(const ProgramHelp& program);
std::string zsh_completion(const ProgramHelp& program);
std::string fish_completion(const ProgramHelp& program);

/// What a manual says beyond --help. Paragraphs are separated by newlines.
struct Description {
  std::string text;
  /// What exit statuses 0 and 1 mean.
  std::string success;
  std::string bad_news;
};
Description description_of(const std::string& command);

}  // namespace fzt::cli

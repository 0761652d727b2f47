#include "help.h"

#include <fmt/format.h>

#include <algorithm>

#include "fzt/base/text.h"

namespace fzt::cli {
namespace {

constexpr std::size_t kHelpWidth = 80;
constexpr std::size_t kHelpColumn = 26;

/// `label`, then `text` wrapped in a column that starts at `column`.
std::string help_row(const std::string& label, std::string_view text, std::size_t column) {
  std::string out;
  std::string line = label;
  const auto next_line = [&] {
    out += line + '\n';
    line.clear();
  };
  if (!label.empty() && label.size() + 2 > column) next_line();
  for (const std::string_view word : split(text, ' ')) {
    if (line.size() > column && line.size() + 1 + word.size() > kHelpWidth) next_line();
    line.resize(line.size() > column ? line.size() + 1 : column, ' ');
    line += word;
  }
  return out + line + '\n';
}

std::string help_options(std::string_view title, const std::vector<OptionHelp>& options) {
  std::string out;
  for (const OptionHelp& option : options) {
    const char* indent = option.names[0].starts_with("--") ? "      " : "  ";
    out += help_row(indent + option.label(), option.explanation(), kHelpColumn);
  }
  return out.empty() ? out : fmt::format("\n{}:\n{}", title, out);
}

std::string help_examples(const std::vector<std::string>& examples) {
  return fmt::format("\nExamples:\n  {}\n", fmt::join(examples, "\n  "));
}

}  // namespace

std::string OptionHelp::label() const {
  return fmt::format("{}{}{}", fmt::join(names, ", "), value.empty() ? "" : " ", value);
}

std::string OptionHelp::explanation() const {
  const auto named = [&](const std::string& choice) { return contains(description, choice); };
  if (std::ranges::all_of(choices, named)) return description;
  return fmt::format("{}{} One of: {}", description, description.ends_with('.') ? "" : ".",
                     fmt::join(choices, ", "));
}

std::string CommandHelp::synopsis() const {
  std::string text;
  for (const OptionHelp& argument : arguments) {
    const std::string word = argument.names[0] + (argument.repeats ? "..." : "");
    text += argument.required ? word + ' ' : '[' + word + "] ";
  }
  for (const OptionHelp& option : options) {
    if (option.required) text += option.names.back() + ' ' + option.value + ' ';
  }
  return text + (takes_target ? "[OPTION...] [-- TARGET ARG...]" : "[OPTION...]");
}

std::vector<OptionHelp> CommandHelp::all_arguments() const {
  std::vector<OptionHelp> all = arguments;
  if (!takes_target) return all;
  const bool runs_inputs = std::ranges::any_of(
      options, [](const OptionHelp& option) { return option.names.back() == "--timeout"; });
  all.push_back({.names = {"TARGET ARG..."},
                 .description = runs_inputs
                                    ? "The program to run. The input replaces @@, or else goes to its fuzz "
                                      "harness, or else to its stdin"
                                    : "A built Go test binary, in place of building the package"});
  return all;
}

std::string help_text(const ProgramHelp& program) {
  std::string out = fmt::format("{}\n\nUsage: fzt COMMAND [ARG...]\n\nCommands:\n", program.summary);
  for (const CommandHelp& command : program.commands)
    out += help_row("  " + command.name, command.summary, 12);
  return out + help_options("Options", program.options) +
         "\nExit status: 0 nothing to report, 1 bad news, 2 could not run, 130 interrupted.\n"
         "'fzt COMMAND --help' lists a command's options.\n" +
         help_examples(program.examples);
}

std::string help_text(const CommandHelp& command) {
  return help_row("", command.summary, 0) +
         fmt::format("\nUsage: fzt {} {}\n", command.name, command.synopsis()) +
         help_options("Arguments", command.all_arguments()) + help_options("Options", command.options) +
         help_examples(command.examples);
}

}  // namespace fzt::cli

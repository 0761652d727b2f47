#include "program.h"

#include <fmt/format.h>

#include <algorithm>

#include "entry.h"
#include "fzt/base/error.h"
#include "fzt/base/version.h"

namespace fzt::cli {
namespace {

/// CLI11 gives the type as "NAME:{a,b}", or as "NAME:value in {a->0,b->1}" for a map.
std::vector<std::string> choices_in(std::string_view type) {
  const std::size_t open = type.find('{');
  if (open == std::string_view::npos) return {};
  std::vector<std::string> choices;
  for (const std::string_view choice : split(type.substr(open + 1, type.find('}') - open - 1), ',')) {
    choices.emplace_back(choice.substr(0, choice.find("->")));
  }
  return choices;
}

OptionHelp option_help(const CLI::Option& option) {
  OptionHelp help{.description = option.get_description(),
                  .required = option.get_required(),
                  .repeats = option.get_items_expected_max() > 1};
  for (const std::string& name : option.get_snames()) help.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) help.names.push_back("--" + name);
  if (help.names.empty()) {
    help.names = {option.get_name()};
    for (char& c : help.names[0]) c = static_cast<char>(std::toupper(c));
  } else if (option.get_items_expected_max() > 0) {
    const std::string type = option.get_type_name();
    help.value = type.substr(0, type.find(':'));
    help.choices = choices_in(type);
  }
  return help;
}

std::string parse_error_words(const CLI::ParseError& error, const CLI::App& command) {
  const std::vector<std::string> extras = command.remaining();
  if (extras.empty()) return error.what();
  return fmt::format("{} '{}'", extras[0].starts_with('-') ? "unknown option" : "unexpected argument",
                     extras[0]);
}

}  // namespace

Program::Program() : app_("Minimize, triage, convert and replay fuzzing inputs.", "fzt") {
  app_.set_help_flag("-h,--help", "Print this help");
  // The subcommands, in the order of the help.
  add_minimize(*this);
  add_explain(*this);
  add_triage(*this);
  add_replay(*this);
  add_convert(*this);
  add_show(*this);
  add_check(*this);
  add_migrate(*this);
  add_distill(*this);
}

CLI::App& Program::add_command(const std::string& name, const std::string& summary,
                               const std::vector<std::string>& examples, std::function<ExitStatus()> action) {
  CLI::App& command = *app_.add_subcommand(name, summary);
  command.add_flag("--json", console.json, "Print one JSON document");
  command.add_flag("-q,--quiet", console.quiet, "No notes or progress");
  command.add_flag("-v,--verbose", console.verbose, "Say more");
  commands_[&command] = {examples, std::move(action), std::ssize(command.get_options())};
  return command;
}

CommandHelp Program::help_for(const CLI::App& command) const {
  CommandHelp help{command.get_name(), command.get_description()};
  help.examples = commands_.at(&command).examples;
  help.takes_target = std::ranges::any_of(
      help.examples, [&](const std::string& example) { return contains(example, " -- "); });
  for (const CLI::Option* option : command.get_options()) {
    (option->nonpositional() ? help.options : help.arguments).push_back(option_help(*option));
  }
  // Those that every command has were added first, and read best last.
  std::rotate(help.options.begin(), help.options.begin() + commands_.at(&command).common_options,
              help.options.end());
  return help;
}

ProgramHelp Program::help() const {
  ProgramHelp help{.summary = app_.get_description(),
                   .options = {option_help(*app_.get_help_ptr()),
                               {.names = {"--version"}, .description = "Print the version"}},
                   .examples = {"fzt minimize crash.bin -- ./target", "fzt convert --to=go-v1 < crash.bin",
                                "fzt triage crashes/", "fzt replay testdata/fuzz/FuzzParse/"}};
  for (const CLI::App* command : app_.get_subcommands({})) help.commands.push_back(help_for(*command));
  return help;
}

ExitStatus Program::dispatch(std::vector<std::string> words) {
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const std::string name = words.empty() ? "" : words[0];
  if (name == "--version" || name == "--help" || name == "-h" || name == "help") {
    console.print(name == "--version" ? fmt::format("fzt {}\n", version()) : help_text(help()));
    return kNothingToReport;
  }
  const auto found =
      std::ranges::find_if(commands_, [&](const auto& entry) { return entry.first->get_name() == name; });
  if (found == commands_.end()) {
    std::vector<std::string> names;
    for (const CommandHelp& command : help().commands) names.push_back(command.name);
    throw Error(fmt::format("{}; start with one of {}, or --help",
                            name.empty() ? "no command" : "'" + name + "' is not a command",
                            fmt::join(names, ", ")));
  }

  const CommandHelp command = help_for(*found->first);
  const auto misuse = [&](const std::string& what) {
    return Error(fmt::format("{}; see 'fzt {} --help'", what, name));
  };
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) {
    target.assign(dashes + 1, words.end());
    if (!command.takes_target) throw misuse(name + " runs no target, so it takes no '--'");
    if (target.empty()) throw misuse("no target follows '--'");
  }
  try {
    CLI::App& parser = *app_.get_subcommand(name);
    parser.parse(std::vector<std::string>(std::make_reverse_iterator(dashes), words.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    console.print(help_text(command));
    return kNothingToReport;
  } catch (const CLI::ParseError& error) {
    throw misuse(parse_error_words(error, *found->first));
  }
  return found->second.action();
}

ExitStatus Program::run(int argc, char** argv) {
  try {
    const ExitStatus status = dispatch({argv + 1, argv + argc});
    return console.monitor().stopped() ? kInterrupted : status;
  } catch (const std::exception& error) {
    console.complain(console.monitor().stopped() ? "interrupted" : error.what());
    return console.monitor().stopped() ? kInterrupted : kCouldNotRun;
  }
}

int run_program(int argc, char** argv) { return Program().run(argc, argv); }

ProgramHelp program_help() { return Program().help(); }

}  // namespace fzt::cli

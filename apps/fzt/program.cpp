#include "program.h"

#include <algorithm>

#include "fzt/base/error.h"

namespace fzt::cli {

Program::Program() : app_("Minimize, triage, convert and replay fuzzing inputs.", "fzt") {
  app_.require_subcommand(1);
}

CLI::App& Program::add_command(const std::string& name, const std::string& summary,
                               const std::vector<std::string>& examples, std::function<ExitStatus()> action) {
  CLI::App& command = *app_.add_subcommand(name, summary);
  std::string footer = "Examples:";
  for (const std::string& example : examples) footer += "\n  " + example;
  command.footer(footer);
  command.add_flag("--json", console.json, "Print one JSON document");
  command.add_flag("-q,--quiet", console.quiet, "No notes or progress");
  command.add_flag("-v,--verbose", console.verbose, "Say more");
  actions_[&command] = std::move(action);
  return command;
}

ExitStatus Program::run(int argc, char** argv) {
  char** const dashes = std::find(argv + 1, argv + argc, std::string_view("--"));
  if (dashes != argv + argc) target.assign(dashes + 1, argv + argc);
  try {
    app_.parse(static_cast<int>(dashes - argv), argv);
    const ExitStatus status = actions_.at(app_.get_subcommands().front())();
    return console.monitor().stopped() ? kInterrupted : status;
  } catch (const CLI::Success& request) {
    app_.exit(request);
    return kNothingToReport;
  } catch (const std::exception& error) {
    console.complain(console.monitor().stopped() ? "interrupted" : error.what());
    return console.monitor().stopped() ? kInterrupted : kCouldNotRun;
  }
}

void add_jobs_option(CLI::App& command, unsigned& jobs) {
  command.add_option("-j,--jobs", jobs, "Parallel jobs (default: the usable cores)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
}

}  // namespace fzt::cli

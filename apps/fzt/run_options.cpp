#include "run_options.h"

#include "fzt/formats/layouts/layout.h"

namespace fzt::cli {
namespace {

/// An option that takes the name of one of an enumeration's values, which are in the order of `names`.
template <class Enum>
CLI::Option* add_enum_option(CLI::App& command, const std::string& name, std::optional<Enum>& value,
                             const std::vector<std::string>& names, const std::string& help) {
  const auto set = [&value, names](const std::string& chosen) {
    value = static_cast<Enum>(std::ranges::find(names, chosen) - names.begin());
  };
  return command.add_option_function<std::string>(name, set, help)
      ->type_name("NAME")
      ->check(CLI::IsMember(names));
}

}  // namespace

void add_duration_option(CLI::App& command, const std::string& name, std::optional<Duration>& duration,
                         const std::string& help) {
  command
      .add_option_function<std::string>(
          name, [&](const std::string& text) { duration = parse_duration(text); }, help)
      ->type_name("TIME");
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_jobs_option(command, options.jobs);
  add_duration_option(command, "--timeout", options.timeout,
                      "Time limit per input, such as 500ms or 1m (default: 10s)");
  command
      .add_option_function<std::uint32_t>(
          "--memory", [&](std::uint64_t megabytes) { options.memory_limit = megabytes << 20; },
          "Memory limit per input, 0 for none (default: 2048)")
      ->type_name("MB");
  command.add_option("--fuzz", options.fuzz, "The Go fuzz target, where the path does not say")
      ->type_name("NAME");
  add_enum_option(command, "--runner", options.runner, {std::begin(kRunnerNames), std::end(kRunnerNames)},
                  "Use only this runner");

  std::vector<std::string> layouts;
  for (const Layout& layout : all_layouts()) layouts.emplace_back(layout.name);
  command.add_option("--layout", options.layout, "How typed arguments lie in a byte string")
      ->type_name("NAME")
      ->check(CLI::IsMember(layouts));
  command
      .add_option_function<std::string>(
          "--types", [&](const std::string& list) { options.types = parse_types(list); },
          "The arguments in a raw or ktest input, such as '[]byte,int64'")
      ->type_name("LIST");
  command.add_option("--from", options.from, "The inputs' format (default: recognized)")
      ->type_name("FORMAT")
      ->check(CLI::IsMember({"go-v1", "raw", "libfuzzer", "afl", "ktest"}));
  command.add_option("--object", options.object, "Take only this object of a ktest input")->type_name("NAME");

  command
      .add_option("--ignore", options.ignore,
                  "Skip frames whose function, file or module matches; repeatable")
      ->type_name("REGEX")
      ->allow_extra_args(false);
  add_enum_option(command, "--key", options.key, {"function", "line", "path"},
                  "What tells bugs apart (default: line)");
}

void add_failure_options(CLI::App& command, RunOptions& options) {
  command.add_option("--match", options.match, "A run fails if its output matches")->type_name("REGEX");
  command
      .add_option_function<int>(
          "--exit-code", [&](int code) { options.exit_code = code; },
          "A run fails if it exits with this status")
      ->type_name("N");
}

void add_repeat_option(CLI::App& command, unsigned& repeat) {
  command.add_option("--repeat", repeat, "Run each input this often, to expose flaky ones")
      ->type_name("N")
      ->check(CLI::Range(1, 1000000).description(""));
}

void add_shard_option(CLI::App& command, Shard& shard) {
  command
      .add_option_function<std::string>(
          "--shard", [&](const std::string& text) { shard = parse_shard(text); },
          "Take only part I of N, by content hash")
      ->type_name("I/N");
}

void complete_run_options(const Program& program, RunOptions& options) {
  options.target = program.target;
  options = with_project_settings(std::move(options));
}

}  // namespace fzt::cli

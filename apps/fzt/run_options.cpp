#include "run_options.h"

#include "fzt/workflow/convert.h"

namespace fzt::cli {
namespace {

/// An option that takes the name of one of an enumeration's values, which are in the order of `names`.
template <class Enum>
void add_enum_option(CLI::App& command, const std::string& name, std::optional<Enum>& value,
                     std::span<const std::string_view> names, const std::string& help) {
  const auto set = [&value, names](const std::string& chosen) {
    value = static_cast<Enum>(std::ranges::find(names, chosen) - names.begin());
  };
  command.add_option_function<std::string>(name, set, help)
      ->type_name("NAME")
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
}

}  // namespace

void add_duration_option(CLI::App& command, const std::string& name, std::optional<Duration>& duration,
                         const std::string& help) {
  command
      .add_option_function<std::string>(
          name, [&](const std::string& text) { duration = parse_duration(text); }, help)
      ->type_name("TIME");
}

void add_jobs_option(CLI::App& command, RunOptions& options) {
  command.add_option("-j,--jobs", options.jobs, "Parallel jobs (default: the usable cores)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
}

void add_limit_options(CLI::App& command, RunOptions& options) {
  add_duration_option(command, "--timeout", options.timeout,
                      "Time limit per input, such as 500ms or 1m (default: 10s)");
  command
      .add_option_function<std::uint32_t>(
          "--memory", [&](std::uint64_t megabytes) { options.memory_limit = megabytes << 20; },
          "Memory limit per input, 0 for none (default: 2048)")
      ->type_name("MB");
}

void add_fuzz_option(CLI::App& command, RunOptions& options) {
  command.add_option("--fuzz", options.fuzz, "The Go fuzz target, where the path does not say")
      ->type_name("NAME");
}

void add_types_option(CLI::App& command, RunOptions& options, const std::string& help) {
  command
      .add_option_function<std::string>(
          "--types", [&](const std::string& list) { options.types = parse_types(list); }, help)
      ->type_name("LIST");
}

void add_input_options(CLI::App& command, RunOptions& options, AutoLayout auto_layout) {
  std::vector<std::string> layouts = layout_names();
  std::string help = "How typed arguments lie in a byte string";
  if (auto_layout == AutoLayout::allowed) {
    layouts.emplace_back(kAutoLayout);
    help += "; auto takes the one that fails";
  }
  command.add_option("--layout", options.layout, help)->type_name("NAME")->check(CLI::IsMember(layouts));
  add_types_option(command, options, "The arguments in a raw or ktest input, such as '[]byte,int64'");
  command.add_option("--from", options.from, "The inputs' format (default: recognized)")
      ->type_name("FORMAT")
      ->check(CLI::IsMember(format_names()));
  command.add_option("--object", options.object, "Take only this object of a ktest input")->type_name("NAME");
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_jobs_option(command, options);
  add_limit_options(command, options);
  add_fuzz_option(command, options);
  add_enum_option(command, "--runner", options.runner, kRunnerNames, "Use only this runner");
  add_input_options(command, options);
  command
      .add_option("--ignore", options.ignore,
                  "Skip frames whose function, file or module matches; repeatable")
      ->type_name("REGEX")
      ->allow_extra_args(false);
  add_enum_option(command, "--key", options.key, kKeyNames, "What tells bugs apart (default: line)");
}

void add_failure_options(CLI::App& command, RunOptions& options) {
  command.add_option("--match", options.match, "A run fails if its output matches")->type_name("REGEX");
  command
      .add_option_function<int>(
          "--exit-code", [&](int code) { options.exit_code = code; },
          "A run fails if it exits with this status")
      ->type_name("N");
}

void add_baseline_option(CLI::App& command, std::string& baseline) {
  command.add_option("--baseline", baseline, "Known bugs; only others give exit 1")->type_name("FILE");
}

void add_go_cache_flag(CLI::App& command, bool& go_cache) {
  command.add_flag("--go-cache", go_cache, "Take the corpus that go test -fuzz generated too");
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

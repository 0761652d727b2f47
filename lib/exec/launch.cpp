#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "fzt/agent/protocol.h"
#include "fzt/exec/launch_internal.h"

namespace fzt {
namespace {

/// The sanitizers share most flags, and one variable can override another, so all get the same.
void add_sanitizer_options(const Target& target, const std::string& log, Environment& environment) {
  constexpr const char* variables[] = {"ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS",
                                       "TSAN_OPTIONS"};
  std::string users;
  for (const char* name : variables) {
    const auto from_file = target.sanitizer_options.find(name);
    users += environment[name] = (from_file != target.sanitizer_options.end() ? from_file->second : "") +
                                 ':' + environment_value(name);
  }
  const std::string exit_code = fmt::format("exitcode={}", agent::kSanitizerExitCode);
  std::string defaults;
  for (const std::string_view setting :
       {"handle_abort=1", "handle_sigill=1", "handle_sigtrap=1", "print_legend=0", exit_code.c_str()}) {
    if (!contains(users, setting.substr(0, setting.find('=')))) defaults.append(setting).append(":");
  }
  // Suppressions match on function names, which only the sanitizer's own symbolizer can give it.
  const bool symbolize = target.has_suppressions || contains(users, "suppressions=");
  const std::string needed = fmt::format(
      ":symbolize={:d}:symbolize_inline_frames={:d}:print_stacktrace=1:color=never:verify_asan_link_order=0:"
      "strip_path_prefix='':log_path='{}':stack_trace_format='    #%n %p (%m+%o) {}'",
      symbolize, symbolize, log.empty() ? "stderr" : log, agent::kFrameMark);
  for (const char* name : variables) environment[name].insert(0, defaults).append(needed);
}

/// LD_PRELOAD is split at spaces and colons, so an agent with such a path is named through /proc.
const std::string& preload_name() {
  static const std::string name = [] {
    std::string path = runtime_file("libfzt-agent.so");
    if (path.find_first_of(" :") == std::string::npos) return path;
    return fmt::format("/proc/{}/fd/{}", getpid(), open(path.c_str(), O_RDONLY | O_CLOEXEC));
  }();
  return name;
}

}  // namespace

std::string runtime_file(std::string_view name) {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&add_sanitizer_options), &library);
  std::string path = fs::weakly_canonical(library.dli_fname).parent_path() / "fzt" / name;
  if (access(path.c_str(), R_OK) != 0) throw_errno("this installation of fzt is incomplete: " + path);
  return path;
}

std::uint64_t malloc_limit_of(const Target& target, const RunnerOptions& options) {
  return target.driver == Driver::libfuzzer && target.detect_leaks
             ? target.malloc_limit.value_or(options.memory_limit)
             : 0;
}

Launch native_launch(const Target& target, const InputFile& input, const RunnerOptions& options,
                     std::string_view agent_mode, const std::string& log) {
  Launch launch{.program = target.program,
                .argv = command_for(target, input.path()),
                .folder = target.folder,
                .scratch = input.folder().path()};
  if (target.driver == Driver::libfuzzer) {
    // fzt keeps time and watches memory itself, the same way for every runner.
    launch.argv.insert(
        std::ranges::find(launch.argv, input.path()) + (target.delivery == Delivery::argument ? 1 : 0),
        {"-timeout=0", "-rss_limit_mb=0",
         fmt::format("-malloc_limit_mb={}", malloc_limit_of(target, options) >> 20)});
  }
  if (reads_standard_input(target)) launch.standard_input = input.path();
  add_sanitizer_options(target, log, launch.environment);
  if (target.go_runtime) launch.environment["GOTRACEBACK"] = "single";
  if (target.rust_runtime) launch.environment["RUST_BACKTRACE"] = "0";
  if (target.preloadable) {
    const std::string others = environment_value("LD_PRELOAD");
    launch.environment["LD_PRELOAD"] = others.empty() ? preload_name() : others + ':' + preload_name();
    launch.environment[agent::kModeVariable] = agent_mode;
    if (!log.empty()) launch.environment[agent::kLogVariable] = log + ".agent";
  }
  return launch;
}

}  // namespace fzt

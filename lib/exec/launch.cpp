#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

#include <algorithm>

#include "fzt/agent/protocol.h"
#include "fzt/exec/launch_internal.h"

namespace fzt {
namespace {

/// Reads are seen through the file's access time, so the folder must be on a file system that keeps it.
std::string scratch_parent() {
  const std::string usual = system_temp_folder();
  struct statvfs info {};
  const bool keeps_times = statvfs(usual.c_str(), &info) != 0 || (info.f_flag & ST_NOATIME) == 0;
  return keeps_times || access("/dev/shm", W_OK) != 0 ? usual : "/dev/shm";
}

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
  const std::string exit_code = fmt::format("exitcode={}", kSanitizerExitCode);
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

InputFile::InputFile(const std::string& suffix)
    : folder_(scratch_parent()), path_(folder_ / ("input" + suffix)) {
  write({});
}

void InputFile::write(ByteView input) {
  unlink(path_.c_str());
  file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file_) throw_errno(path_);
  write_all(file_.get(), input, path_);
  const timespec never_read[] = {{0, 0}, {0, UTIME_OMIT}};
  futimens(file_.get(), never_read);
}

bool InputFile::was_read() const {
  struct stat info {};
  struct statvfs system {};
  return fstat(file_.get(), &info) != 0 || info.st_atime != 0 ||
         (fstatvfs(file_.get(), &system) == 0 && (system.f_flag & ST_NOATIME) != 0);
}

Duration InputFile::time_since_read() const {
  struct stat info {};
  if (!was_read() || fstat(file_.get(), &info) != 0) return {};
  return std::chrono::duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch()) -
         duration_of(info.st_atim);
}

std::string runtime_file(std::string_view name) {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&scratch_parent), &library);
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

void set_end(Execution& execution, int wait_status) {
  execution.end = WIFSIGNALED(wait_status) ? Execution::End::signalled : Execution::End::finished;
  execution.code = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

void check_command_run(Execution& execution, const Target& target, const InputFile& input) {
  using End = Execution::End;
  execution.input_read = input.was_read();
  if (execution.end != End::finished) return;
  // A shell reports its child's death as 128 plus the signal.
  for (const int signal : {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV}) {
    if (target.wrapper && execution.code == 128 + signal) return set_end(execution, signal);
  }
  if (target.driver == Driver::none || !execution.input_read) return;
  const std::string proof =
      target.driver == Driver::libfuzzer ? "Executed " + input.path() : std::string(agent::kAflDriverSign);
  if (!contains(execution.output, proof) && execution.code != kSanitizerExitCode)
    execution.end = End::left_harness;
}

std::string_view refusal_of(const Target& target, ByteView input) {
  if (target.driver != Driver::afl_driver) return {};
  if (input.empty()) return "AFL++'s driver does not run an empty file";
  return input.size() > 1 << 20 ? "AFL++'s driver would run only the first 1 MiB" : "";
}

}  // namespace fzt

#include "fzt/exec/target.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "fzt/agent/protocol.h"
#include "fzt/base/error.h"
#include "fzt/base/file.h"
#include "fzt/exec/runners_internal.h"
#include "fzt/symbolize/elf.h"

namespace fzt {
namespace {

constexpr std::string_view kHarnessName = "LLVMFuzzerTestOneInput";
constexpr std::string_view kRestIsNotLibFuzzers = "-ignore_remaining_args=1";

bool is_executable_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::string search_path(const std::string& name) {
  const std::string path = environment_value("PATH");
  for (const std::string_view folder : split(path.empty() ? std::string_view("/usr/bin:/bin") : path, ':')) {
    std::string candidate = fs::path(folder) / name;
    if (is_executable_file(candidate)) return candidate;
  }
  return {};
}

std::string locate_program(const std::string& name) {
  const std::string path = contains(name, "/") ? name : search_path(name);
  if (path.empty()) {
    throw Error(is_executable_file(name)
                    ? fmt::format("{0}: not found in PATH; for the one here, write ./{0}", name)
                    : fmt::format("{}: no such program", name));
  }
  if (access(path.c_str(), X_OK) != 0) throw_errno("cannot run " + name);
  if (!is_executable_file(path)) throw Error(fmt::format("cannot run {}: not a file", name));
  return fs::absolute(path).lexically_normal();
}

Driver driver_of(const ElfFile& elf) {
  if (elf.mentions(agent::kLibFuzzerSign) && elf.mentions("-help=1")) return Driver::libfuzzer;
  if (elf.mentions(agent::kAflDriverSign) && elf.mentions("__AFL_SHM_ID")) return Driver::afl_driver;
  return elf.section(".go.buildinfo") && elf.mentions("test.fuzzworker") ? Driver::go_test : Driver::none;
}

void read_binary(const ElfFile& elf, Target& target) {
  target.driver = driver_of(elf);
  target.go_runtime = elf.section(".go.buildinfo") || elf.section(".gopclntab");
  if (target.driver == Driver::go_test) return;
  target.preloadable = elf.is_dynamic() && (!target.go_runtime || target.driver != Driver::none);
  target.rust_runtime = elf.mentions("RUST_BACKTRACE") || elf.mentions("libstd-");
  target.sanitized = elf.mentions("san.so") || elf.mentions("SAN_OPTIONS");
  target.afl_instrumented = elf.mentions("__AFL_SHM_ID");
  const auto debug = elf.section(".symtab") ? nullptr : ElfFile::open(elf.debug_file());
  const ElfFile& symbols = debug != nullptr ? *debug : elf;
  target.harness = symbols.address_of(kHarnessName);
  if (target.harness != 0) target.initialize = symbols.address_of("LLVMFuzzerInitialize");
  target.has_suppressions = symbols.overrides("__lsan_default_suppressions") ||
                            symbols.overrides("__asan_default_suppressions") ||
                            symbols.overrides("__tsan_default_suppressions");
}

/// OSS-Fuzz's TARGET.options: libFuzzer's flags and the sanitizers' options. The command line overrides it.
void read_options_file(Target& target, const Monitor& monitor) {
  const std::string path = target.program + ".options";
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return;
  const Bytes text = read_file(path);
  const Environment variables = {
      {"[asan]", "ASAN_OPTIONS"}, {"[msan]", "MSAN_OPTIONS"}, {"[ubsan]", "UBSAN_OPTIONS"}};
  std::string section;
  std::vector<std::string> flags;
  std::size_t number = 0;
  for (const std::string_view raw : split_lines(without_bom(text))) {
    const std::string_view line = trim(raw);
    const std::size_t equals = line.find_first_of("=:");
    ++number;
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;
    if (line[0] == '[') {
      section = line;
      continue;
    }
    if (equals == std::string_view::npos)
      throw Error(fmt::format("{}:{}: expected `key = value`", path, number));
    const std::string_view key = trim(line.substr(0, equals));
    const std::string setting = fmt::format("{}={}", key, trim(line.substr(equals + 1)));
    // These steer fuzzing; here they would only cut inputs short, hide reports or name missing files.
    const bool steers = key == "max_len" || key == "dict" || key == "close_fd_mask";
    if (section == "[libfuzzer]" && !steers && target.driver == Driver::libfuzzer)
      flags.push_back('-' + setting);
    if (const auto variable = variables.find(section); variable != variables.end()) {
      std::string& options = target.sanitizer_options[variable->second];
      options.append(options.empty() ? "" : ":").append(setting);
    }
  }
  target.argv.insert(target.argv.begin() + 1, flags.begin(), flags.end());
  monitor.note(fmt::format("using {}.options", target.argv[0]));
}

void read_libfuzzer_flags(Target& target) {
  for (std::size_t i = 1; i < target.argv.size() && target.argv[i] != kRestIsNotLibFuzzers; ++i) {
    const std::string& word = target.argv[i];
    const std::string name = word.substr(0, word.find('='));
    std::uint64_t value = 0;
    if (name != word) std::from_chars(&word[name.size() + 1], word.data() + word.size(), value);
    if (name == "-timeout" && value != 0) target.timeout = std::chrono::seconds(value);
    if (name == "-rss_limit_mb") target.memory_limit = value << 20;
    if (name == "-malloc_limit_mb" && value != 0) target.malloc_limit = value << 20;
    if (name == "-max_len") target.max_length = value;
    if (name == "-detect_leaks") target.detect_leaks = value != 0;
    const bool other_mode =
        value != 0 && (name == "-fork" || name == "-jobs" || name == "-merge" || name == "-minimize_crash");
    if (other_mode || (!word.starts_with('-') && fs::is_directory(word))) {
      throw Error(
          fmt::format("{}: the argument '{}' would make it fuzz rather than run an input; leave it out",
                      target.argv[0], word));
    }
  }
}

/// Without `@@`, an engine's driver behind a wrapper would start fuzzing, or read nothing.
void probe_wrapper(Target& target, const Monitor& monitor) {
  const std::string output = run_probe(target, agent::kProbe, monitor).output;
  const auto found = [&](std::string_view sign) {
    return contains(output, std::string(agent::kProbeFound).append(sign));
  };
  target.driver = found(agent::kLibFuzzerSign)   ? Driver::libfuzzer
                  : found(agent::kAflDriverSign) ? Driver::afl_driver
                                                 : Driver::none;
  if (target.driver != Driver::none) target.delivery = Delivery::argument;
}

/// The harness is reached through the program's own main if possible, since that main may set things up.
void probe_own_main(Target& target, const Monitor& monitor) {
  for (const Delivery delivery : {Delivery::argument_and_standard_input, Delivery::standard_input}) {
    target.delivery = delivery;
    const Execution probe = run_probe(target, agent::kWatch, monitor);
    if (probe.input_read || probe.end != Execution::End::finished) return;
  }
  if (target.preloadable) target.delivery = Delivery::harness_only;
}

}  // namespace

Target inspect_target(const std::vector<std::string>& argv, const Monitor& monitor) {
  Target target{.argv = argv, .program = locate_program(argv.at(0))};
  const auto elf = ElfFile::open(target.program);
  if (elf != nullptr) read_binary(*elf, target);
  if (target.driver == Driver::go_test) return target;

  const auto starts_program = [](const std::string& word) {
    return word.ends_with(".sh") || (contains(word, "/") && is_executable_file(word));
  };
  target.wrapper =
      elf == nullptr || (target.driver == Driver::none && target.harness == 0 && !target.sanitized &&
                         std::any_of(argv.begin() + 1, argv.end(), starts_program));
  if (target.wrapper) target.preloadable = target.sanitized = target.go_runtime = target.rust_runtime = true;
  read_options_file(target, monitor);

  if (std::any_of(argv.begin() + 1, argv.end(),
                  [](const std::string& word) { return contains(word, "@@"); })) {
    target.delivery = Delivery::placeholder;
  } else if (target.driver != Driver::none) {
    target.delivery = Delivery::argument;
  } else if (target.wrapper) {
    probe_wrapper(target, monitor);
  } else if (target.harness != 0) {
    probe_own_main(target, monitor);
  }
  if (target.driver == Driver::libfuzzer) read_libfuzzer_flags(target);
  return target;
}

BinaryKind binary_kind(const std::string& path) {
  const auto elf = is_executable_file(path) ? ElfFile::open(path) : nullptr;
  if (elf == nullptr) return {};
  const Driver driver = driver_of(*elf);
  const bool go_test = driver == Driver::go_test;
  return {!go_test && (driver != Driver::none || elf->address_of(kHarnessName) != 0),
          elf->mentions("__AFL_SHM_ID") && elf->mentions("__AFL_PERSISTENT"), go_test};
}

std::vector<std::string> command_for(const Target& target, const std::string& path) {
  std::vector<std::string> argv = target.argv;
  if (target.delivery == Delivery::placeholder) {
    for (std::size_t i = 1; i < argv.size(); ++i) {
      if (const std::size_t at = argv[i].find("@@"); at != std::string::npos) argv[i].replace(at, 2, path);
    }
  } else if (target.delivery != Delivery::standard_input) {
    argv.insert(std::ranges::find(argv, kRestIsNotLibFuzzers), path);
  }
  return argv;
}

bool reads_standard_input(const Target& target) {
  return target.delivery == Delivery::standard_input ||
         target.delivery == Delivery::argument_and_standard_input;
}

}  // namespace fzt

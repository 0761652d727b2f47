#include "fzt/exec/target.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "fzt/agent/protocol.h"
#include "fzt/base/error.h"
#include "fzt/base/file.h"
#include "fzt/exec/libfuzzer_flags_internal.h"
#include "fzt/exec/runners_internal.h"
#include "fzt/symbolize/elf.h"

namespace fzt {
namespace {

constexpr std::string_view kHarnessName = "LLVMFuzzerTestOneInput";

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

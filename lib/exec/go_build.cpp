// What needs the Go toolchain.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "fzt/base/descriptor.h"
#include "fzt/base/file.h"
#include "fzt/base/hash.h"
#include "fzt/exec/go_package.h"

namespace fzt {
namespace {

std::string run_go(const std::string& folder, std::vector<std::string> arguments,
                   const Monitor& monitor = {}) {
  arguments.insert(arguments.begin(), "go");
  const CommandResult result = run_command(arguments, {.folder = folder, .stop = monitor.stop});
  monitor.throw_if_stopped();
  if (result.status == 0) return std::string(trim(result.out));
  std::vector<std::string_view> lines = split_lines(trim(result.err));
  std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
  lines.resize(std::min<std::size_t>(lines.size(), 3));
  throw Error(fmt::format("{}: go {} failed: {}", folder, arguments[1], fmt::join(lines, "; ")));
}

/// Not under /tmp, which may forbid running programs; and kept, so that Go need not link again.
std::string go_build_folder() {
  for (const auto& [name, inside] :
       {std::pair{"XDG_CACHE_HOME", "/fzt"}, {"GOCACHE", "/fzt"}, {"HOME", "/.cache/fzt"}}) {
    if (const std::string value = environment_value(name); value.starts_with('/')) return value + inside;
  }
  throw Error("there is nowhere to build the Go package: set HOME or XDG_CACHE_HOME");
}

/// Binaries of packages that have not been used for a week.
void remove_stale_builds(const std::string& folder) {
  std::error_code ignored;
  const auto old = fs::file_time_type::clock::now() - std::chrono::weeks(1);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".test" && entry.last_write_time(ignored) < old)
      fs::remove(entry.path(), ignored);
  }
}

}  // namespace

Target build_go_target(const GoFuzz& fuzz, const Monitor& monitor, bool coverage) {
  choose_go_fuzz(go_fuzz_names(fuzz.package_folder), fuzz.name, fuzz.package_folder);
  const std::string folder = go_build_folder();
  make_folder(folder);
  // Whatever picks the toolchain or its flags is part of the name, so that two runs never swap binaries.
  std::string identity = fs::canonical(fuzz.package_folder).string() + (coverage ? "+coverage" : "");
  for (const char* name : {"PATH", "GOFLAGS", "GOTOOLCHAIN", "CGO_ENABLED"}) {
    identity += '\n' + environment_value(name);
  }
  const std::string binary = fmt::format("{}/{:016x}.test", folder, hash64(identity));
  std::vector<std::string> arguments = {"test", "-c", "-vet=off", "-o", binary};
  if (coverage) arguments.push_back(fmt::format("-fuzz=^{}$", fuzz.name));
  monitor.progress("building " + fuzz.package_folder, 0, 0);
  {
    const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    flock(lock.get(), LOCK_EX);
    remove_stale_builds(folder);
    run_go(fuzz.package_folder, arguments, monitor);
  }
  Target target = inspect_target({binary}, monitor);
  target.folder = fuzz.package_folder;
  target.go_fuzz = fuzz.name;
  target.go_built = true;
  return target;
}

std::string go_cache_folder(const GoFuzz& fuzz) {
  return fmt::format("{}/fuzz/{}/{}", run_go(fuzz.package_folder, {"env", "GOCACHE"}),
                     run_go(fuzz.package_folder, {"list", "-find", "."}), fuzz.name);
}

}  // namespace fzt

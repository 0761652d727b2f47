#include "fzt/workflow/reproduce.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "fzt/base/file.h"
#include "fzt/exec/go_package.h"

namespace fzt {
namespace {

std::string in_package_folder(const Target& target, const std::string& command) {
  if (same_file(target.folder, ".")) return command;
  return fmt::format("(cd {} && {})", shell_word(as_operand(target.folder)), command);
}

bool go_test_finds(const Target& target, const std::string& path) {
  static const RE2 matchable(R"([\w#.-]+)");
  const std::string name(base_name(path));
  const fs::path corpus = GoFuzz{target.folder, target.go_fuzz}.corpus_folder();
  return (name.starts_with("seed#") || same_file(corpus / name, path)) && RE2::FullMatch(name, matchable);
}

std::string go_test_command(const Target& target, std::string_view subtest) {
  const std::string pattern = shell_word(fmt::format("^{}$/^{}$", target.go_fuzz, subtest));
  if (target.go_built) return in_package_folder(target, "go test -run=" + pattern);
  std::vector<std::string> argv = target.argv;
  if (!same_file(target.folder, ".")) argv[0] = target.program;
  return in_package_folder(target, shell_command(argv) + " -test.run=" + pattern);
}

/// With every option that decides how the input is read and whether it fails.
std::string replay_command(const Target& target, const RunOptions& options, const std::string& path) {
  const bool moves = target.go_built && !same_file(target.folder, ".");
  std::vector<std::string> argv = {"fzt", "replay", moves ? whole_path(path).string() : as_operand(path)};
  const std::pair<const char*, std::string> settings[] = {
      {"--fuzz=", target.go_fuzz},
      {"--from=", options.from},
      {"--object=", options.object},
      {"--layout=", options.layout},
      {"--types=", format_types(options.types)},
      {"--match=", options.match},
      {"--exit-code=", options.exit_code ? std::to_string(*options.exit_code) : ""},
      {"--timeout=", options.timeout ? format_duration(*options.timeout) : ""},
      {"--memory=", options.memory_limit ? std::to_string(*options.memory_limit >> 20) : ""}};
  for (const auto& [flag, value] : settings) {
    if (!value.empty()) argv.push_back(flag + value);
  }
  if (target.go_built) return in_package_folder(target, shell_command(argv));
  return shell_command(argv) + " -- " + shell_command(target.argv);
}

std::string own_command(const Target& target, const std::string& path) {
  // AFL++'s driver would take a name that starts with a digit for a count.
  const bool counts =
      target.driver == Driver::afl_driver && std::isdigit(static_cast<unsigned char>(path[0])) != 0;
  const std::string operand = counts ? "./" + path : as_operand(path);
  std::string command;
  for (const auto& [variable, value] : target.sanitizer_options)
    command += variable + '=' + shell_word(value) + ' ';
  command += shell_command(command_for(target, operand));
  return reads_standard_input(target) ? command + " < " + shell_word(operand) : command;
}

}  // namespace

std::string command_to_reproduce(const Target& target, const RunOptions& options, const std::string& path,
                                 bool native) {
  if (target.driver == Driver::go_test) {
    return native && go_test_finds(target, path) ? go_test_command(target, base_name(path))
                                                 : replay_command(target, options, path);
  }
  return native && target.delivery != Delivery::harness_only ? own_command(target, path)
                                                             : replay_command(target, options, path);
}

}  // namespace fzt

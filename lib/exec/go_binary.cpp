// What a Go test binary tells of itself when it is run.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "fzt/exec/go_package.h"
#include "fzt/exec/runner.h"
#include "fzt/formats/go/go_v1.h"

namespace fzt {

std::vector<std::string> go_fuzz_names(const Target& test_binary) {
  const std::string listed =
      run_command({test_binary.program, "-test.list=^Fuzz"}, {.folder = test_binary.folder}).out;
  std::vector<std::string> names;
  for (const std::string_view line : split_lines(listed)) {
    if (line.starts_with("Fuzz") && !contains(line, " ")) names.emplace_back(line);
  }
  std::ranges::sort(names);
  return names;
}

Types go_argument_types(const Target& target, const Monitor& monitor) {
  // Go has no way to ask, but it names the count and then the types when it refuses an entry.
  static const RE2 wrong_count(R"(wrong number of values in corpus entry: \d+, want (\d+))");
  static const RE2 wrong_types(R"(mismatched types in corpus entry: \[[^\n]*\], want \[([^\n]*)\]\n)");
  const auto runner = make_runner(RunnerKind::process, target, {.monitor = monitor});
  std::string output;
  const auto offer = [&](std::size_t count) {
    Execution execution = runner->run(encode_go_v1(Values(count, {Type::uint16})), {.want_stack = false});
    output = std::move(execution.output);
    return execution.input_read;
  };
  std::size_t count = 1;
  bool accepted = offer(count);
  if (!accepted && RE2::PartialMatch(output, wrong_count, &count) && count < 1000) accepted = offer(count);
  if (accepted) return Types(count, Type::uint16);
  std::string list;
  if (!RE2::PartialMatch(output, wrong_types, &list)) {
    const std::size_t crash = output.find("panic: ");
    const std::string_view why =
        contains(output, "no tests to run") ? "the test binary has no such fuzz target"
        : contains(output, "--- SKIP")      ? "it is skipped"
        : crash != std::string::npos        ? split_lines(std::string_view(output).substr(crash))[0]
                                            : trim(output).substr(0, 300);
    throw Error(fmt::format("{} ends before it reads any input: {}", target.go_fuzz, why));
  }
  std::ranges::replace(list, ' ', ',');
  return parse_types(list);
}

}  // namespace fzt

#include "fzt/testing/sample_findings.h"

#include <fmt/core.h>

#include "fzt/base/hash.h"

namespace fzt::test {
namespace {

CallPath sample_path(const SampleCrash& crash) {
  const auto id_of = [](const std::string& text) { return fmt::format("{:016x}", hash64(text)); };
  const Frame place{.function = crash.function,
                    .file = crash.file,
                    .line = crash.line,
                    .function_line = crash.function_line};
  const std::string site =
      fmt::format("{} {}+{}", crash.kind, crash.function, crash.line - crash.function_line);
  const Stack stack = {{.module = "/lib/libc.so.6", .offset = 0x40, .function = "memcpy"},
                       place,
                       {.function = crash.caller, .file = crash.file, .line = 1}};
  return {.signature = {.id = id_of(site + crash.object),
                        .site = id_of(site),
                        .path_id = id_of(crash.function + crash.caller),
                        .kind = crash.kind,
                        .place = place,
                        .path = {crash.function, crash.caller},
                        .key = {site, "object " + crash.object},
                        .trail = {"skipped: runtime", "the place", ""},
                        .evidence = crash.evidence},
          .report = {.kind = "heap-buffer-overflow",
                     .message = crash.message,
                     .stack = stack,
                     .allocated = {stack[2]},
                     .text = "ERROR: " + crash.message + "\n\t#0 memcpy\n"},
          .smallest = {crash.input, crash.input.size(), shell_command({"./target", crash.input})},
          .inputs = {crash.input}};
}

}  // namespace

Findings sample_findings(const std::vector<SampleCrash>& crashes, std::vector<InputResult> others) {
  Findings findings{.results = std::move(others)};
  std::vector<CallPath> paths;
  for (const SampleCrash& crash : crashes) {
    const CallPath& path = paths.emplace_back(sample_path(crash));
    findings.results.push_back({.input = crash.input,
                                .size = path.smallest.size,
                                .outcome = Outcome::fail,
                                .cause = path.report.kind + ": " + crash.message,
                                .reproduce = path.smallest.reproduce,
                                .runs = 1,
                                .failures = 1});
  }
  group_into_bugs(std::move(paths), findings);
  return findings;
}

}  // namespace fzt::test

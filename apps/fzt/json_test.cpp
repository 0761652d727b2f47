#include "fzt/base/hash.h"
#include "running_test.h"

namespace fzt::test {
namespace {

TEST(Json, EveryCommandNamesItselfAndGivesExactNames) {
  const TempFolder work;
  const std::string input = put(work / "in/caf\xe9", "BUG");
  const std::string entry = put(work / "FuzzX/caf\xe9", go_string_entry("a"));
  const Words binary = {"--", target("awkward.c", Build::libfuzzer)};
  put(work / "in/fine", "fine");
  const std::tuple<Words, int, const char*, std::string> cases[] = {
      {Words{"replay", input} + binary, 1, "/results/0/input_hex", input},
      {Words{"triage", input} + binary, 1, "/buckets/0/inputs_hex/0", input},
      {Words{"distill", work / "in", "-o", work / "small"} + binary, 1, "/set_aside/0/input_hex", input},
      {Words{"minimize", input, "-o", work / "min"} + binary, 0, "/input_hex", input},
      {Words{"explain", input} + binary, 0, "/input_hex", input},
      {{"convert", input, "--to=afl", "-o", work / "queue/"}, 0, "/inputs/0/input_hex", input},
      {{"show", input}, 0, "/entries/0/path_hex", input},
      {{"check", work / "FuzzX", "--types=int"}, 1, "/problems/0/path_hex", entry}};
  for (const auto& [command, status, pointer, name] : cases) {
    const json report = fzt_json(command, status);
    EXPECT_EQ(report.at("schema"), 1);
    EXPECT_EQ(report.at("report"), "fzt " + command[0]);
    EXPECT_EQ(report.at(json::json_pointer(pointer)), to_hex(name)) << command[0];
  }
}

}  // namespace

}  // namespace fzt::test

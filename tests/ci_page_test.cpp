#include <nlohmann/json.hpp>

#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

/// The fenced block of docs/ci.md that holds `part`.
std::string ci_page_block(const std::string& part) {
  const std::string page = read_file(source_path("docs/ci.md"));
  const std::size_t at = page.find(part);
  const std::size_t start = page.find('\n', page.rfind("```", at)) + 1;
  return page.substr(start, page.substr(at).find("```") + at - start);
}

/// A project with ./target, crashes/ and a baseline of them.
class CiPage : public testing::Test {
 protected:
  void SetUp() override {
    must_run({"python3", source_path("testdata/inputs.py"), "crashes", work / "crashes", "--count=80"});
    fs::create_symlink(target("chunks.c", Build::libfuzzer), work / "target");
    ASSERT_EQ(gate({"--update-baseline"}).status, 0);
  }

  CommandResult gate(Words words = {}) const {
    words.insert(words.begin(), {"triage", "crashes/", "--baseline", "known-bugs.toml"});
    words.insert(words.end(), {"--", "./target"});
    return fzt(words, {.folder = work.path()});
  }

  TempFolder work;
};

TEST_F(CiPage, ShardsUnderGnuParallelMergeIntoOneRun) {
  const std::string path = build_path("") + ":/usr/bin:/bin";
  const CommandOptions options{.folder = work.path(), .environment = {{"PATH", path}, {"HOME", work.path()}}};
  EXPECT_EQ(must_run({"bash", "-ec", ci_page_block("parallel '")}, options), gate().out);

  const auto buckets = [](const CommandResult& result) {
    std::string all;
    const auto report = nlohmann::json::parse(result.out);
    for (const auto& bucket : report["buckets"]) all += bucket["id"].dump() + bucket["inputs"].dump();
    return all + report["results"].dump();
  };
  const CommandResult merged = fzt({"triage", "shards", "--json"}, options);
  EXPECT_EQ(merged.status, 1);
  EXPECT_EQ(buckets(merged), buckets(gate({"--json"})));

  fs::remove(work / "shards/3.json");
  const CommandResult short_of_one = fzt({"triage", "shards", "--baseline", "known-bugs.toml"}, options);
  EXPECT_EQ(short_of_one.status, 2);
  EXPECT_THAT(short_of_one.err, HasSubstr("shard 3/4 is missing"));
}

TEST_F(CiPage, TheGateFailsWhenAnEditMovesABugAndTheNoteFollowsIt) {
  EXPECT_THAT(gate().out, HasSubstr("10 bugs in 80 inputs, 0 new"));
  must_run({"sed", "-i", "s/^note = \"\"/note = \"seen before\"/", work / "known-bugs.toml"});
  const std::string edited = must_run({"sed", "-e", "1s/^/\\n\\n/", "-e", "s/^  sink = s->palette/\\n&/",
                                       source_path("testdata/targets/chunks.c")});
  fs::remove(work / "target");
  must_run({"clang", "-g", "-O1", "-fsanitize=fuzzer,address", "-I", source_path("testdata/targets"),
            put(work / "chunks.c", edited), "-o", work / "target"});

  const CommandResult moved = gate();
  EXPECT_EQ(moved.status, 1);
  EXPECT_THAT(moved.out, testing::ContainsRegex("most likely.* in read_pixel chunks.c:[0-9]+ .seen before"));
  EXPECT_THAT(moved.out, HasSubstr(", 1 new"));
  EXPECT_EQ(gate({"--update-baseline"}).status, 0);
  EXPECT_EQ(gate().status, 0);
  EXPECT_THAT(read_file(work / "known-bugs.toml"),
              Not(testing::AnyOf(HasSubstr("note = \"\""), HasSubstr("retired"))));
}

TEST(CiWorkflow, PassesActionlint) {
  const std::string actionlint = fs::path(current_go()).replace_filename("actionlint");
  const std::string workflow = ci_page_block("name: fuzz-gate");
  EXPECT_EQ(must_run({actionlint, "-"}, {.input = workflow}), "");
  EXPECT_EQ(
      run_command({actionlint, "-"}, {.input = workflow + "        no-such-input: 1\n      - {}\n"}).status,
      1);
}

}  // namespace
}  // namespace fzt::test

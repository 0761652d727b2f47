// What `minimize` keeps, saves and says. How small it gets is tested with the reducer.

#include "fzt/formats/layouts/layout.h"
#include "running_test.h"

namespace fzt::test {
namespace {

class Minimize : public ::testing::Test {
 protected:
  json run(const std::string& contents, const Words& flags = {}, const std::string& mode = {},
           int status = 0) {
    return fzt_json(Words{"minimize", put(work / "in", contents)} + flags + Words{"--", binary}, status,
                    {.environment = {{"AWKWARD", mode}}});
  }
  Bytes result() const { return read_file(work / "in.min"); }

  TempFolder work;
  std::string binary = target("awkward.c", Build::libfuzzer);
};

TEST_F(Minimize, KeepsEachKindOfFailure) {
  const Named kinds = {{"BUG", "null-dereference"}, {"leak", "memory-leak"},    {"huge", "out-of-memory"},
                       {"spin", "timeout"},         {"hoard", "out-of-memory"}, {"complain", "exit"}};
  for (const auto& [word, kind] : kinds) {
    EXPECT_EQ(run("x " + word + " y", {"--timeout=500ms", "--memory=100"})["kind"], kind);
    EXPECT_EQ(result(), word);
  }
  binary =
      compile({"clang", "-g", "-fsanitize=fuzzer,undefined", source_path("testdata/targets/sanitized.c")});
  EXPECT_EQ(run("b0 and more")["kind"], "invalid-shift");
  EXPECT_EQ(result().size(), 2U);
}

TEST_F(Minimize, SavesAnotherBugOnceAndSlidesToItOnlyOnRequest) {
  const json kept = run("a BUG.", {}, "other");
  EXPECT_EQ(result(), "BUG");
  ASSERT_EQ(kept["other_bugs"].size(), 1U);
  const json replayed = fzt_json({"replay", kept["other_bugs"][0]["input"], "--", binary}, 1,
                                 {.environment = {{"AWKWARD", "other"}}});
  EXPECT_EQ(replayed["results"][0]["bug"], kept["other_bugs"][0]["bug"]);

  EXPECT_THAT(run("a BUG.", {"--any-failure"}, "other")["place"].get<std::string>(), HasSubstr("other_bug"));
  EXPECT_EQ(result(), "U");
}

TEST_F(Minimize, TakesFailuresThatAreNotCrashesOnRequest) {
  binary = target("awkward.c", Build::plain);
  EXPECT_TRUE(run("I complain a lot", {}, "", 1)["output"].is_null());
  EXPECT_FALSE(fs::exists(work / "in.min"));
  for (const char* flag : {"--exit-code=3", "--match=bad k.y"}) {
    run("I complain a lot", {flag});
    EXPECT_EQ(result(), "complain");
  }
}

TEST_F(Minimize, ReachesTheMinimumOfAFlakyBug) {
  for (const Build build : {Build::libfuzzer, Build::plain}) {
    binary = target("awkward.c", build);
    EXPECT_LT(run("some text, a BUG, and more text", {}, "flaky")["failure_rate"], 0.8);
    EXPECT_EQ(result(), "BUG");
  }
}

TEST_F(Minimize, NeedsFewRunsForALargeInput) {
  const std::size_t size = 20 << 20;
  put(work / "in", std::string(size / 3, 'x') + "BUG" + std::string(size - size / 3, 'y'));
  const CommandResult large =
      fzt({"minimize", "--json", "-j2", work / "in", "--", target("awkward.c", Build::plain)});
  EXPECT_EQ(result(), "BUG");
  EXPECT_LT(json::parse(large.out)["runs"], 250);
}

TEST_F(Minimize, KeepsTheBestSoFarAtMaxTime) {
  const json stopped =
      run(std::string(4000, 'x') + "BUG" + std::string(4000, 'y'), {"--max-time=150ms", "-j1"}, "slow");
  EXPECT_EQ(stopped["end"], "out-of-time");
  EXPECT_THAT(result(), HasSubstr("BUG"));
}

TEST_F(Minimize, RefusesABadOutputBeforeTheWork) {
  const std::string input = put(work / "in", "a BUG");
  fs::create_symlink(input, work / "link");
  for (const std::string& output : {input, work / "link", work / "missing/out", work.path()}) {
    const CommandResult refused = fzt({"minimize", input, "-o", output, "--", work / "no-such-target"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(output + ": "));
  }
  const CommandResult full = fzt({"minimize", input, "-o", "/dev/full", "--", binary});
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("No space left"));
  EXPECT_EQ(read_file(input), "a BUG");
}

TEST_F(Minimize, ShrinksARawInputAsTypedValues) {
  const Layout& layout = find_layout("fdp");
  run(pack(layout, {Value::of_bits(Type::int32, 77777), Value::of_string("a BUG here")}),
      {"--layout=fdp", "--types=int32,string"});
  EXPECT_EQ(unpack(layout, result(), {Type::int32, Type::string}),
            (Values{Value::of_bits(Type::int32, 0), Value::of_string("BUG")}));
}

TEST_F(Minimize, KeepsAKtestFileAKtestFile) {
  const std::string entry = put(work / "entry", go_string_entry("a BUG here"));
  fzt_json({"convert", "--to=ktest", entry, "-o", work / "klee/"}, 0);
  const json report = fzt_json({"minimize", work / "klee/" + names_in(work / "klee").at(0), "--", binary}, 0);
  EXPECT_THAT(read_file(report["output"]),
              ::testing::AllOf(::testing::StartsWith("KTEST"), ::testing::EndsWith("\3BUG")));
  EXPECT_EQ(fzt_json({"replay", report["output"], "--", binary}, 1)["results"][0]["bug"], report["bug"]);
}

TEST_F(Minimize, TakesNoGoFailureThatNeedsAnEarlierInput) {
  const std::string package = copy_go_package("gofaults", work);
  const std::string input = put(package + "/testdata/fuzz/FuzzFault/entry", go_string_entry("second"));
  EXPECT_EQ(fzt_json({"minimize", input}, 1, {.environment = with_go(debian_go())})["bug"], nullptr);
}

TEST_F(Minimize, LeavesAGoCorpusWithOneMoreValidEntry) {
  const std::string package = copy_go_package("gotarget", work);
  const std::string corpus = package + "/testdata/fuzz/FuzzParse";
  const CommandOptions options{.folder = package, .environment = with_go(debian_go())};
  const json report =
      fzt_json({"minimize", put(corpus + "/found", go_string_entry("a=b;flag=on;c=d"))}, 0, options);
  const Bytes smallest = go_string_entry("flag=");
  EXPECT_THAT(names_in(corpus), ::testing::UnorderedElementsAre("found", go_file_name(smallest)));
  EXPECT_EQ(report["other_bugs"].size(), 1U);
  EXPECT_THAT(run_command({"bash", "-c", report["reproduce"]}, options).out, HasSubstr("nil map"));

  // A message that varies with the input is still the same failure.
  const json fatal =
      fzt_json({"minimize", put(corpus + "/fatal", go_string_entry("a=b;=value;c=d"))}, 0, options);
  EXPECT_EQ(read_file(fatal["output"]), go_string_entry("="));
}

}  // namespace
}  // namespace fzt::test

// Targets that misbehave, in every command and on every runner.

#include "running_test.h"

namespace fzt::test {
namespace {

struct Way {
  const char* name;
  Build build;
  Words build_flags;
  /// Before `--`, and after the target.
  Words options;
  Words arguments;
};
void PrintTo(const Way& way, std::ostream* out) { *out << way.name; }

const Way kWays[] = {
    {"libfuzzer", Build::libfuzzer, {}, {}, {}},
    {"libfuzzer-main", Build::libfuzzer, {}, {"--runner=main"}, {}},
    {"libfuzzer-process", Build::libfuzzer, {}, {"--runner=process"}, {}},
    {"afl", Build::afl, {}, {}, {}},
    {"afl-process", Build::afl, {}, {"--runner=process"}, {}},
    {"asan-file", Build::asan, {}, {}, {"@@"}},
    {"plain", Build::plain, {}, {}, {}},
    {"static-file", Build::plain, {"-static"}, {}, {"@@"}},
};

class Awkward : public ::testing::TestWithParam<Way> {
 protected:
  Words command(const Words& start) const {
    return start + GetParam().options + Words{"--", binary} + GetParam().arguments;
  }
  static CommandOptions in_mode(const std::string& mode) { return {.environment = {{"AWKWARD", mode}}}; }
  bool has_driver() const { return GetParam().build == Build::libfuzzer || GetParam().build == Build::afl; }

  void expect_minimized(const std::string& mode) {
    const json result =
        fzt_json(command({"minimize", work / "in/crash", "-o", work / "out"}), 0, in_mode(mode));
    EXPECT_EQ(read_file(work / "out"), "BUG");
    EXPECT_THAT(result["place"].get<std::string>(), HasSubstr("the_bug"));
  }

  /// `near_miss` is the outcome of an input that has only part of what the bug needs.
  void expect_all_commands_right(const std::string& mode, const std::string& near_miss = "pass") {
    SCOPED_TRACE(mode);
    const Named expected = {{"crash", "fail"}, {"fine", "pass"}, {"fine-too", "pass"}, {"near", near_miss}};
    EXPECT_EQ(by_input(fzt_json(command({"replay", "--timeout=400ms", work / "in"}), 1, in_mode(mode))),
              expected);
    const json buckets =
        fzt_json(command({"triage", work / "in/crash", work / "in/fine"}), 1, in_mode(mode))["buckets"];
    ASSERT_EQ(buckets.size(), 1U);
    EXPECT_THAT(buckets[0]["place"].get<std::string>(), HasSubstr("the_bug"));
    expect_minimized(mode);
    EXPECT_EQ(read_file(work / "in/crash"), "a BUG.");
    EXPECT_THAT(processes_running(binary), ::testing::IsEmpty());
  }

  void SetUp() override {
    fs::copy(target("awkward.c", GetParam().build, GetParam().build_flags), binary);
    put_all(work / "in", {{"crash", "a BUG."}, {"fine", "fine"}, {"fine-too", "good"}, {"near", "BU"}});
  }

  TempFolder work;
  std::string binary = work / "target";
};
INSTANTIATE_TEST_SUITE_P(Targets, Awkward, ::testing::ValuesIn(kWays));

TEST_P(Awkward, MisbehaviourDoesNotChangeTheAnswer) {
  for (const char* mode : {"children", "close", "stdin", "spoil", "state", "forgetful"})
    expect_all_commands_right(mode);
  expect_all_commands_right("hang", "timeout");
  // Only an engine's driver expects the harness to return.
  for (const char* mode : {"exit", "_exit"}) expect_all_commands_right(mode, has_driver() ? "fail" : "pass");
  expect_all_commands_right("handler");
  // A forced runner cannot step down.
  if (GetParam().options != Words{"--runner=main"}) expect_all_commands_right("threads");
  expect_all_commands_right("init-threads");
}

TEST_P(Awkward, AnEchoedReportIsNotBelieved) {
  const std::string report =
      run_command({target("awkward.c", Build::libfuzzer), put(work / "leak", "leak")}).err +
      "x.c:1:2: runtime error: division by zero\n    #0 0x1 in f x.c:1\n"
      "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\n    #0 0x1 in g y.c:1\n"
      "thread 'main' panicked at a.rs:1:1:\npanic: x\n\ngoroutine 1 [running]:\nmain.f()\n\t/a.go:1 +0x1\n";
  std::string harmless = report;
  std::ranges::replace(harmless, 'k', 'K');
  put_all(work / "echo", {{"fine", harmless}, {"crash-1", harmless + "BUG"}, {"crash-2", "BUG"}});
  const json result = fzt_json(command({"triage", work / "echo"}), 1, in_mode("echo"));
  EXPECT_EQ(by_bug(result, "kind"), (Named{{"crash", "null-dereference"}}));
  EXPECT_EQ(result["passed"].size(), 1U);
}

TEST_P(Awkward, AReportIsFoundAfterAFloodOfOutput) {
  const CommandResult result = fzt(command({"replay", work / "in/crash"}), in_mode("flood"));
  EXPECT_THAT(result.out, HasSubstr("the_bug"));
  EXPECT_LT(result.peak_kilobytes, 190'000);
}

TEST_P(Awkward, FailingAlwaysOrTooEarlyIsSaid) {
  const CommandResult always = fzt(command({"minimize", work / "in/fine"}), in_mode("always"));
  EXPECT_THAT(always.out, HasSubstr("may fail on every input"));
  for (const char* name : {"minimize", "replay", "triage"}) {
    const CommandResult early =
        fzt(Words{name, work / "in/fine", "--", binary} + GetParam().arguments, in_mode("early"));
    EXPECT_EQ(early.status, 2) << early.out;
    EXPECT_THAT(early.err, HasSubstr("fails before it reads its input"));
  }
}

TEST(AwkwardTargets, WrappersPassTheInputOnEitherWay) {
  const TempFolder work;
  put_all(work / "in", {{"crash", "a BUG."}, {"fine", "fine"}});
  const auto script = [&](const std::string& body) {
    fs::permissions(put(work / "run.sh", "#!/bin/sh\n" + body + '\n'), fs::perms::owner_all);
    return Words{work / "run.sh"};
  };
  const auto expect_right = [&](const Words& wrapper) {
    const CommandOptions here{.folder = work.path()};
    EXPECT_EQ(by_input(fzt_json(Words{"replay", "in", "--"} + wrapper, 1, here)),
              (Named{{"crash", "fail"}, {"fine", "pass"}}));
    EXPECT_THAT(fzt(Words{"minimize", "in/crash", "-o", "out", "--"} + wrapper, here).out,
                HasSubstr("the_bug"));
    EXPECT_EQ(read_file(work / "out"), "BUG");
  };
  for (const Build build : {Build::libfuzzer, Build::afl, Build::plain}) {
    expect_right(script(target("awkward.c", build) + " \"$@\""));
    expect_right({"sh", "run.sh"});
    expect_right({"env", "A=1", target("awkward.c", build)});
  }
  expect_right(script(target("awkward.c", Build::plain, {"-static"}) + " \"$1\"") + Words{"@@"});
  EXPECT_THAT(names_in(work.path()), ElementsAre("in", "out", "run.sh"));
}

TEST(AwkwardTargets, AnAflDriverIsNeverCreditedWithAnInputItSkips) {
  const TempFolder work;
  const std::string binary = target("awkward.c", Build::afl);
  put_all(work / "in",
          {{"empty", ""}, {"7up", "BUG"}, {"-runs=1", "BUG"}, {"large", std::string(2 << 20, '.') + "BUG"}});
  const CommandOptions inside{.folder = work / "in"};
  const json report = fzt_json({"replay", ".", "--", binary}, 1, inside);
  EXPECT_EQ(by_input(report),
            (Named{{"empty", "pass"}, {"7up", "fail"}, {"-runs=1", "fail"}, {"large", "fail"}}));
  const std::string command = fzt_json({"replay", "7up", "--", binary}, 1, inside)["results"][0]["reproduce"];
  EXPECT_THAT(run_command({"bash", "-c", command}, inside).err, HasSubstr("SEGV"));
  EXPECT_EQ(by_input(fzt_json({"replay", ".", "--runner=process", "--", binary}, 1, inside)),
            (Named{{"empty", "error"}, {"7up", "fail"}, {"-runs=1", "fail"}, {"large", "error"}}));
  fzt_json({"minimize", "large", "--", binary}, 0, inside);
  EXPECT_EQ(read_file(work / "in/large.min"), "BUG");
}

TEST(AwkwardTargets, AMainThatTheHarnessDependsOnIsNotBypassed) {
  const TempFolder work;
  put(work / "own.c", R"(#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int armed;
int LLVMFuzzerTestOneInput(const char *data, size_t size) { if (armed && memchr(data, '!', size)) abort(); return 0; }
int main(int argc, char **argv) {
  char data[99];
  if (argc != 1) return 2;
  armed = 1;
  return LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof data, stdin));
})");
  must_run({"gcc", "-g", work / "own.c", "-o", work / "own"});
  put_all(work / "in", {{"a", "fine"}, {"b", "oh! no"}});
  EXPECT_EQ(by_input(fzt_json({"replay", work / "in", "--", work / "own"}, 1)),
            (Named{{"a", "pass"}, {"b", "fail"}}));
  EXPECT_EQ(by_input(fzt_json({"replay", "--shared-process", work / "in", "--", work / "own"}, 1))["b"],
            "fail");
  EXPECT_EQ(fzt_json({"minimize", work / "in/b", "--", work / "own"}, 0)["size"], 1);
}

}  // namespace
}  // namespace fzt::test

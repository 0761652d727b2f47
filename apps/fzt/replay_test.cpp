#include <sys/stat.h>

#include "fzt/formats/ktest/ktest.h"
#include "fzt/formats/layouts/layout.h"
#include "running_test.h"

namespace fzt::test {
namespace {

TEST(Replay, IsNeverAPassWhenNothingRan) {
  const TempFolder work;
  const std::string input = put(work / "in/a", "text");
  const std::string binary = target("awkward.c", Build::libfuzzer);
  make_folder(work / "empty");
  fs::permissions(put(work / "junk", "junk"), fs::perms::owner_all);
  const std::pair<Words, const char*> cases[] = {
      {{work / "missing", "--", binary}, "No such file"},
      {{work / "empty", "--", binary}, "nothing ran"},
      {{input, "--", work / "missing"}, "No such file"},
      {{input, "--", input}, "Permission denied"},
      {{input, "--", work / "junk"}, "Exec format error"},
      {{input, "--", "true"}, "without reading its input"},
      {{input, work / "junk", "--", "false", "@@"}, "without reading its input"},
      {{input, "--", binary, work / "empty"}, "would make it fuzz"},
      {{input, "--runner=go-worker", "--", binary}, "does not fit"},
      {{input, "--timeout=soon", "--", binary}, "not a duration"},
      {{input, "--from=go-v1", "--", binary}, "no input ran"},
  };
  for (const auto& [arguments, message] : cases) {
    const CommandResult result = fzt(Words{"replay"} + arguments);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_EQ(split_lines(result.err).size(), 1U) << result.err;
  }
}

TEST(Replay, OddNamesStayTextAndTheirCommandsWork) {
  const TempFolder work;
  const Words names = {"with space", "it's \"quoted\"", "new\nline",     "-dash",
                       "\xff\xfe",   "\033[31mred",     "$(touch owned)"};
  for (const std::string& name : names) put(work / "in/" + name, "BUG");
  mkfifo((work / "in/fifo").c_str(), 0600);
  fs::create_directory_symlink(".", work / "in/loop");
  const CommandOptions inside{.folder = work / "in"};
  for (const Build build : {Build::libfuzzer, Build::asan}) {
    const Words command = {"replay", ".", "--", target("awkward.c", build)};
    const json results = fzt_json(command, 1, inside)["results"];
    ASSERT_EQ(results.size(), names.size());
    for (const json& result : results) {
      const CommandOptions quick{.folder = inside.folder, .environment = {{"ASAN_OPTIONS", "symbolize=0"}}};
      EXPECT_THAT(run_command({"bash", "-c", result["reproduce"]}, quick).err, HasSubstr("SEGV"));
    }
    EXPECT_THAT(fzt(command, inside).out, Not(HasSubstr("\033")));
  }
  EXPECT_FALSE(fs::exists(work / "in/owned"));
}

TEST(Replay, KeepsTheUsersOptionsAndArguments) {
  const TempFolder work;
  put_all(work / "in", {{"leak", "leak"}, {"huge", "huge"}, {"complain", "complain"}});
  const std::string binary = work / "fuzzer";
  fs::copy(target("awkward.c", Build::libfuzzer), binary);
  const auto outcomes = [&](const Words& arguments, const Environment& environment = {}) {
    return by_input(
        fzt_json(Words{"replay", work / "in", "--", binary} + arguments, 1, {.environment = environment}));
  };
  EXPECT_EQ(outcomes({}), (Named{{"leak", "fail"}, {"huge", "fail"}, {"complain", "fail"}}));
  EXPECT_EQ(outcomes({}, {{"ASAN_OPTIONS", "detect_leaks=0"}})["leak"], "pass");
  EXPECT_EQ(outcomes({}, {{"LSAN_OPTIONS", "suppressions=" + put(work / "supp", "leak:^leak$\n")}})["leak"],
            "pass");
  EXPECT_EQ(outcomes({"-malloc_limit_mb=4000"})["huge"], "pass");
  put(binary + ".options",
      "[libfuzzer]\r\nmalloc_limit_mb = 4000\r\nmax_len = 1\r\n\r\n[asan]\r\ndetect_leaks = 0\r\n");
  EXPECT_EQ(outcomes({}), (Named{{"leak", "pass"}, {"huge", "pass"}, {"complain", "fail"}}));
}

TEST(Replay, AnOrdinaryExitStatusFailsOnlyOnRequest) {
  const TempFolder work;
  put_all(work / "in", {{"complain", "complain"}, {"fine", "fine"}});
  const Words rest = {work / "in", "--", target("awkward.c", Build::plain)};
  const CommandResult plain = fzt(Words{"replay"} + rest);
  EXPECT_EQ(plain.status, 0);
  EXPECT_THAT(plain.err, HasSubstr("--exit-code"));
  for (const char* flag : {"--exit-code=3", "--match=^bad key$"}) {
    EXPECT_EQ(by_input(fzt_json(Words{"replay", flag} + rest, 1)),
              (Named{{"complain", "fail"}, {"fine", "pass"}}));
  }
}

TEST(Replay, ItsOwnCommandToReproduceKeepsWhatMadeTheInputFail) {
  const TempFolder work;
  const std::string entry = put(work / "entry", go_string_entry("complain"));
  for (const char* flag : {"--exit-code=3", "--match=^bad key$"}) {
    const json report = fzt_json(
        {"replay", flag, "--timeout=1500ms", "--memory=900", entry, "--", target("awkward.c", Build::plain)},
        1);
    const std::string command = report["results"][0]["reproduce"];
    EXPECT_THAT(command, testing::AllOf(HasSubstr("--timeout=1.5s"), HasSubstr("--memory=900")));
    EXPECT_EQ(run_command({"bash", "-c", build_path(command)}).status, 1) << command;
  }
}

TEST(Replay, ALoneKtestObjectIsPassedOnAsTheBytesItHolds) {
  const TempFolder work;
  const std::string test =
      put(work / "test000001.ktest", encode_ktest({.objects = {{"data", "BUG and more"}}}));
  for (const Words& options : {Words{}, Words{"--layout=fdp", "--types=uint8,string"}}) {
    const Words command =
        Words{"replay", test, "--match=^BUG and more$"} + options + Words{"--", "cat", "@@"};
    EXPECT_EQ(by_input(fzt_json(command, 1))["test000001.ktest"], "fail");
  }
}

TEST(Replay, RepeatExposesAFlakyInput) {
  const TempFolder work;
  const json report =
      fzt_json({"replay", "--repeat=200", put(work / "a", "BUG"), "--", target("awkward.c", Build::plain)}, 1,
               {.environment = {{"AWKWARD", "flaky"}}});
  const json& result = report["results"][0];
  EXPECT_EQ(result["outcome"], "flaky");
  EXPECT_EQ(result["runs"], 200);
  EXPECT_NEAR(result["failures"].get<double>(), 60, 40);
}

TEST(Replay, OnlyASharedProcessCarriesStateOver) {
  const TempFolder work;
  for (char c = 'a'; c < 'h'; ++c) put(work / "in/" + c, {&c, 1});
  const Words rest = {"-j1", work / "in", "--", target("awkward.c", Build::libfuzzer)};
  const CommandOptions stateful{.environment = {{"AWKWARD", "state"}}};
  EXPECT_EQ(fzt(Words{"replay"} + rest, stateful).status, 0);
  EXPECT_EQ(by_input(fzt_json(Words{"replay", "--shared-process"} + rest, 1, stateful))["e"], "flaky");
}

TEST(Replay, LazySetUpIsNoLeakAndHidesNone) {
  const TempFolder work;
  Named expected = {{"y", "fail"}, {"z", "fail"}};
  put_all(work / "in", {{"y", "drop"}, {"z", "replace"}});
  for (char c = 'a'; c < 'h'; ++c) expected[std::string(base_name(put(work / "in/" + c, "fine")))] = "pass";
  for (const auto& [build, runner] : {std::pair{Build::libfuzzer, "--runner=harness"},
                                      {Build::asan, "--runner=main"},
                                      {Build::libfuzzer, "--shared-process"}}) {
    const Words command = {"replay", "-j1", runner, work / "in", "--", target("awkward.c", build)};
    EXPECT_EQ(by_input(fzt_json(command, 1, {.environment = {{"AWKWARD", "lazy"}}})), expected);
  }
}

TEST(Replay, AnEnginesStartUpIsNotTheInputsTime) {
  const TempFolder work;
  for (const char* runner : {"--runner=harness", "--runner=main", "--runner=process"}) {
    const Words command = {"replay", "--timeout=300ms",
                           runner,   put(work / "a", "fine"),
                           "--",     target("awkward.c", Build::libfuzzer)};
    EXPECT_EQ(fzt(command, {.environment = {{"AWKWARD", "init-slow"}}}).status, 0) << runner;
  }
}

TEST(Replay, ShowsProgressAndColourOnlyOnATerminal) {
  const TempFolder work;
  for (int i = 0; i < 20; ++i) put(work / "in/" + std::to_string(i), "BUG");
  const Words command = {build_path("fzt"), "replay", "-j1",
                         work / "in",       "--",     target("awkward.c", Build::plain)};
  const auto on_terminal = [&](const char* no_colour) {
    return run_command({"script", "-qec", shell_command(command), "/dev/null"},
                       {.environment = {{"AWKWARD", "slow"}, {"TERM", "xterm"}, {"NO_COLOR", no_colour}}})
        .out;
  };
  EXPECT_THAT(on_terminal(""), ::testing::AllOf(HasSubstr("running [#"), HasSubstr("\033[31m")));
  EXPECT_THAT(on_terminal("1"), Not(HasSubstr("\033[31m")));
  EXPECT_EQ(run_command(command, {.environment = {{"AWKWARD", "slow"}}}).err, "");
}

TEST(Replay, AddressesAreTheSameInEveryRun) {
  const TempFolder work;
  const Words command = {"triage",
                         "--json",
                         put(work / "a", "BUG"),
                         put(work / "b", "leak"),
                         "--",
                         target("awkward.c", Build::libfuzzer)};
  EXPECT_EQ(fzt(command).out, fzt(command).out);
}

class GoReplay : public ::testing::Test {
 protected:
  TempFolder work;
  std::string package = copy_go_package("gofaults", work);
  std::string corpus = put_all(package + "/testdata/fuzz/FuzzFault",
                               {{"fine", go_string_entry("fine")}, {"nil", go_string_entry("nil")}});
  CommandOptions options{.folder = work.path(), .environment = with_go(debian_go())};
};

TEST_F(GoReplay, GivesGosOwnCommand) {
  const json report = fzt_json({"replay", "gofaults/testdata/fuzz/FuzzFault/"}, 1, options);
  const std::string command = by_input(report, "reproduce")["nil"];
  EXPECT_EQ(fzt_json({"triage", "gofaults"}, 1, options)["inputs"], 2);
  EXPECT_EQ(command, "(cd gofaults && go test -run='^FuzzFault$/^nil$')");
  EXPECT_THAT(run_command({"bash", "-c", command}, options).out, HasSubstr("nil pointer"));
}

TEST_F(GoReplay, AnUnknownTargetIsAnErrorThatNamesTheOthers) {
  for (const Words& command : {Words{"replay"}, {"triage"}, {"show"}, {"migrate"}}) {
    const CommandResult result = fzt(command + Words{"gofaults", "--fuzz=FuzzNone"}, options);
    EXPECT_EQ(result.status, 2) << command[0];
    EXPECT_THAT(result.err, HasSubstr("FuzzFault")) << command[0];
  }
}

TEST_F(GoReplay, RunsAroundStrayAndMistypedFilesAndIncludesSeeds) {
  put_all(corpus, {{"README.md", "notes"},
                   {"int", "go test fuzz v1\nint(1)\n"},
                   {"broken", "go test fuzz v1\nstring(\n"},
                   {"saved", "\xef\xbb\xbfgo test fuzz v1\r\n\r\nstring(\"nil\")\r\n"}});
  const CommandResult result = fzt({"replay", "--json", "gofaults"}, options);
  EXPECT_THAT(result.err, HasSubstr("README.md"));
  const json report = json::parse(result.out);
  EXPECT_EQ(by_input(report), (Named{{"fine", "pass"},
                                     {"nil", "fail"},
                                     {"int", "error"},
                                     {"broken", "error"},
                                     {"saved", "fail"},
                                     {"seed#0", "pass"},
                                     {"seed#1", "fail"}}));
  EXPECT_THAT(by_input(report, "cause")["int"], HasSubstr("FuzzFault takes (string)"));
  EXPECT_EQ(by_input(report, "bug")["seed#1"], by_input(report, "bug")["nil"]);
}

TEST_F(GoReplay, TakesAPrebuiltBinaryAndRawInputs) {
  options.folder = package;
  must_run({"go", "test", "-c", "-o", work / "built"}, options);
  const Named expected = {{"fine", "pass"}, {"nil", "fail"}};
  EXPECT_EQ(by_input(fzt_json({"replay", "--shared-process", corpus, "--", work / "built"}, 1, options)),
            expected);
  put_all(work / "raw", {{"fine", "fine"}, {"nil", "nil"}});
  EXPECT_EQ(
      by_input(fzt_json({"replay", work / "raw", "--fuzz=FuzzFault", "--", work / "built"}, 1, options)),
      expected);
  EXPECT_THAT(fzt({"replay", work / "raw", "--fuzz=FuzzNone", "--", work / "built"}, options).err,
              HasSubstr("no such fuzz target"));
  put(work / "oss/nil", pack(find_layout("oss-fuzz-v1"), {Value::of_string("nil")}));
  EXPECT_EQ(by_input(fzt_json({"replay", work / "oss", "--layout=oss-fuzz-v1"}, 1, options))["nil"], "fail");
}

TEST_F(GoReplay, SaysWhyAPackageDoesNotBuild) {
  put(package + "/broken.go", "package gofaults\nvar x int = \"\"\n");
  const CommandResult result = fzt({"replay", corpus}, options);
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("broken.go:2"));
}

TEST_F(GoReplay, AGoCorpusRunsAgainstALibFuzzerBinary) {
  put_all(corpus, {{"bug", go_string_entry("\x42UG")},
                   {"two", encode_go_v1({Value::of_string("BUG"), Value::of_bits(Type::int8, 1)})}});
  const std::string binary = target("awkward.c", Build::libfuzzer);
  EXPECT_EQ(by_input(fzt_json({"replay", corpus, "--", binary}, 1)),
            (Named{{"fine", "pass"}, {"nil", "pass"}, {"bug", "fail"}, {"two", "error"}}));
  EXPECT_EQ(by_input(fzt_json({"replay", corpus, "--layout=fdp", "--", binary}, 1))["two"], "fail");
}

}  // namespace

}  // namespace fzt::test

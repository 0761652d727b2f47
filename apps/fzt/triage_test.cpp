#include <fmt/core.h>

#include "running_test.h"

namespace fzt::test {
namespace {

using ::testing::Each;
using ::testing::Pair;
using ::testing::StartsWith;

std::string shapes_inputs(const TempFolder& work, std::string_view letters = "abcdefghijklmnop") {
  return put_lettered(work / "crashes", letters, {"00", "01", "02", "03", "10", "11", "12", "13"});
}

Named triage_ids(const std::string& folder, const std::string& binary, const Words& flags = {}) {
  return by_bug(fzt_json(Words{"triage", folder} + flags + Words{"--", binary}, 1));
}

TEST(Triage, GivesEachCppBugOneBucketAndOneIdAtEveryOptimizationLevel) {
  const TempFolder work;
  const std::string crashes = shapes_inputs(work);
  const Named ids = triage_ids(crashes, target("shapes.cpp", Build::libfuzzer, {"-O0"}));
  EXPECT_EQ(ids.size(), 16U);
  EXPECT_EQ(triage_ids(crashes, target("shapes.cpp", Build::libfuzzer, {"-O2"})), ids);
  EXPECT_EQ(triage_ids(crashes, target("shapes.cpp", Build::asan)), ids);
}

TEST(Triage, TellsCIdiomsApartWhereOptimizersMergeThem) {
  const TempFolder work;
  const std::string crashes = shapes_inputs(work, "abcdefghijklmno");
  const Named ids = triage_ids(crashes, target("idioms.c", Build::libfuzzer, {"-O0"}));
  EXPECT_EQ(ids.size(), 15U);
  for (const Build build : {Build::libfuzzer, Build::asan})
    EXPECT_EQ(triage_ids(crashes, target("idioms.c", build, {"-O2"})), ids);
}

TEST(Triage, TakesStacksFromCppWithNoSanitizer) {
  const TempFolder work;
  const json report = fzt_json(
      {"triage", shapes_inputs(work, "bcdefghijko"), "--", target("shapes.cpp", Build::plain, {"-O0"})}, 1);
  const Named places = by_bug(report, "place");
  EXPECT_EQ(places.size(), 11U);
  EXPECT_THAT(places.at("d"), StartsWith("Reader::get shapes.cpp:"));
  EXPECT_THAT(places.at("f"), StartsWith("read_width "));
  EXPECT_THAT(places.at("j"), StartsWith("parse_settings "));
  EXPECT_EQ(by_bug(report, "kind").at("o"), "stack-overflow");
}

TEST(Triage, KeyAndIgnoreChangeWhatTellsBugsApart) {
  const TempFolder work;
  const std::string binary = target("shapes.cpp", Build::libfuzzer, {"-O0"});
  const auto buckets = [&](std::string_view letters, const Words& flags) {
    fs::remove_all(work / "crashes");
    return fzt_json(Words{"triage", shapes_inputs(work, letters)} + flags + Words{"--", binary},
                    1)["buckets"];
  };
  EXPECT_EQ(buckets("mn", {"--key=function"}).size(), 1U);
  EXPECT_EQ(buckets("h", {"--key=path"}).size(), 2U);
  EXPECT_THAT(buckets("m", {"--ignore=^fill$"})[0]["place"].get<std::string>(), StartsWith("fill_name "));
  const std::string verbose = fzt({"triage", "-v", work / "crashes", "--ignore=^fill$", "--", binary}).out;
  EXPECT_THAT(verbose, HasSubstr("skipped: ignored on request"));
  EXPECT_THAT(verbose, HasSubstr("in the id"));
}

std::string chunk(const std::string& records) {
  return "CHNK" + store_uint(records.size(), 4, ByteOrder::little) + records;
}
std::string record(char type, const std::string& body = {}) {
  return type + store_uint(body.size(), 2, ByteOrder::little) + body;
}

/// Each bug of chunks.c, at the top and inside a group.
std::string chunks_inputs(const TempFolder& work, bool only_signals = false) {
  Named bugs = {{"palette", record('X')},
                {"scalex", record('S', {0, 7})},
                {"scaley", record('S', {7, 0})},
                {"version", record('V', "z")},
                {"cycle", record('R', "z")}};
  if (!only_signals) {
    bugs.insert({{"name", record('H') + record('N', std::string(30, 'n'))},
                 {"title", record('H') + record('T', std::string(30, 't'))},
                 {"closed", record('O') + record('C') + record('W')},
                 {"memo", record('M', "m")}});
    put(work / "crashes/short-1", "CHNKx");
  }
  for (const auto& [bug, records] : bugs) {
    put_all(work / "crashes", {{bug + "-1", chunk(records)}, {bug + "-2", chunk(record('G', records))}});
  }
  return work / "crashes";
}

TEST(Triage, EveryRunnerGivesTheBugsOfANewProcess) {
  const TempFolder work;
  const std::string crashes = chunks_inputs(work);
  put(crashes + "/fine-1", chunk(record('H')));
  const Named ids = triage_ids(crashes, target("chunks.c", Build::libfuzzer), {"--runner=process"});
  EXPECT_EQ(ids.size(), 10U);
  for (const Build build : {Build::libfuzzer, Build::afl, Build::asan, Build::plain}) {
    const std::string binary = target("chunks.c", build);
    const Named exact = by_input(fzt_json({"replay", crashes, "--runner=process", "--", binary}, 1), "bug");
    for (const char* runner : {"--runner=harness", "--runner=main"}) {
      EXPECT_EQ(by_input(fzt_json({"replay", crashes, runner, "--", binary}, 1), "bug"), exact) << runner;
    }
    for (const auto& [bug, id] : triage_ids(crashes, binary)) EXPECT_EQ(id, ids.at(bug)) << bug;
  }
}

TEST(Triage, IdsSurviveAMovedCheckoutEditsElsewhereAndANewName) {
  const TempFolder work;
  const std::string crashes = chunks_inputs(work);
  std::string source = read_file(source_path("testdata/targets/chunks.c"));
  source.insert(source.find("static NOINLINE void read_name"),
                "int unrelated(int x) {\n  return x + 1;\n}\n\n");
  put(work / "moved/chunks.c", "\n\n\n" + source);
  must_run({"clang", "-g", "-O2", "-fsanitize=fuzzer,address", "-I", source_path("testdata/targets"),
            work / "moved/chunks.c", "-o", work / "renamed"});
  EXPECT_EQ(triage_ids(crashes, work / "renamed"), triage_ids(crashes, target("chunks.c", Build::libfuzzer)));
}

TEST(Triage, ReadsStaticStrippedAndSplitBinaries) {
  const TempFolder work;
  const std::string crashes = chunks_inputs(work, true);
  const std::string plain = target("chunks.c", Build::plain);
  const Named ids = triage_ids(crashes, plain);
  EXPECT_EQ(triage_ids(crashes, target("chunks.c", Build::plain, {"-static"})), ids);

  for (const std::string& binary : {plain, target("chunks.c", Build::libfuzzer)}) {
    must_run({"strip", binary, "-o", work / "stripped"});
    const Named ties = by_bug(fzt_json({"triage", crashes, "--", work / "stripped"}, 1), "tie");
    EXPECT_EQ(ties.size(), 5U);
    EXPECT_THAT(ties, Each(Pair(::testing::_, "build")));

    must_run({"objcopy", "--only-keep-debug", binary, work / "symbols.dbg"});
    must_run({"objcopy", "--add-gnu-debuglink=" + work / "symbols.dbg", work / "stripped", work / "linked"});
    EXPECT_EQ(triage_ids(crashes, work / "linked"), ids);
  }
}

struct SanitizerCase {
  std::string compiler;
  std::string sanitizer;
  std::string letters;
  Words kinds;
};
void PrintTo(const SanitizerCase& build, std::ostream* out) {
  *out << build.compiler << ' ' << build.sanitizer;
}

std::vector<SanitizerCase> sanitizer_cases() {
  std::vector<SanitizerCase> cases;
  for (const std::string compiler : {"clang", "clang-22", "gcc"}) {
    cases.push_back({compiler, "undefined", "ab", {"integer-overflow", "invalid-shift"}});
    cases.push_back({compiler, "thread", "ef", {"data-race", "data-race"}});
    cases.push_back({compiler, "leak", "gh", {"memory-leak", "memory-leak"}});
    cases.push_back({compiler, "address,undefined", "ag", {"integer-overflow", "memory-leak"}});
    if (compiler != "gcc")
      cases.push_back({compiler, "memory,fuzzer", "cd", Words(2, "use-of-uninitialized-value")});
  }
  cases.push_back({"clang-22", "address,fuzzer", "gh", {"memory-leak", "memory-leak"}});
  return cases;
}

class Sanitizers : public ::testing::TestWithParam<SanitizerCase> {};
INSTANTIATE_TEST_SUITE_P(Triage, Sanitizers, ::testing::ValuesIn(sanitizer_cases()));

TEST_P(Sanitizers, LiveRunsAndSavedLogsGiveTheSameBugs) {
  const SanitizerCase& build = GetParam();
  const TempFolder work;
  Words command = {build.compiler,
                   "-g",
                   "-O1",
                   "-fno-omit-frame-pointer",
                   "-fsanitize=" + build.sanitizer,
                   source_path("testdata/targets/sanitized.c")};
  if (!contains(build.sanitizer, "fuzzer")) command.push_back(source_path("testdata/targets/main.c"));
  const std::string binary = compile(command);
  const std::string crashes = put_lettered(work / "crashes", build.letters, {"0", "1"});
  put(crashes + "/z-0", "z0");

  const json report = fzt_json({"triage", crashes, "--", binary}, 1);
  EXPECT_EQ(by_bug(report, "kind"),
            (Named{{{build.letters[0]}, build.kinds[0]}, {{build.letters[1]}, build.kinds[1]}}));
  EXPECT_THAT(by_bug(report, "place"), Each(Pair(::testing::_, HasSubstr(" sanitized.c:"))));
  EXPECT_EQ(report["passed"], json::array({crashes + "/z-0"}));
  EXPECT_EQ(triage_ids(crashes, binary, {"--runner=process"}), by_bug(report));

  for (const std::string& name : names_in(crashes)) {
    const CommandOptions options{.environment = {{"UBSAN_OPTIONS", "print_stacktrace=1"}}};
    put(fmt::format("{}/{}.log", work / "logs", name),
        run_command({"setarch", "-R", binary, fs::path(crashes) / name}, options).err);
  }
  // Without a symbolizer of its own, TSan names a module by its base name alone.
  fs::copy(binary, work.path());
  EXPECT_EQ(by_bug(fzt_json({"triage", "logs"}, 1, {.folder = work.path()})), by_bug(report));
}

TEST(Triage, ReadsLogsAsCiLeavesThem) {
  const TempFolder work;
  const std::string crashes = chunks_inputs(work);
  const std::string binary = target("chunks.c", Build::libfuzzer);
  const Named ids = triage_ids(crashes, binary);
  for (const std::string& name : names_in(crashes)) {
    const bool symbolized = name.ends_with('1');
    const CommandOptions options{
        .environment = {{"ASAN_OPTIONS", fmt::format("color=always:symbolize={:d}", symbolized)}}};
    const std::string log = run_command({binary, fs::path(crashes) / name}, options).err;
    std::string decorated = "\xef\xbb\xbf";
    for (const std::string_view line : split_lines(log))
      decorated += fmt::format("2026-03-04T05:06:07.1234567Z {}\r\n", line);
    put(work / "logs/" + name, decorated);
  }
  put(work / "logs/quiet.log", "all is well\n");
  const json report = fzt_json({"triage", work / "logs"}, 1, {.folder = work.path()});
  EXPECT_EQ(by_bug(report), ids);
  EXPECT_EQ(report["passed"].size(), 1U);
}

TEST(Triage, GroupsRustPanics) {
  const TempFolder work;
  const std::string crashes = put_lettered(work / "crashes", "abcde", {"0", "1", "2"});
  const std::string source = source_path("testdata/targets/panics.rs");
  const std::string program = compile({"rustc", "-g", "--edition=2021", source});
  const json report = fzt_json({"triage", crashes, "--", program}, 1);
  const Named ids = by_bug(report);
  EXPECT_EQ(ids.size(), 5U);
  EXPECT_EQ(by_bug(report, "kind").at("b"), "failed-unwrap");
  EXPECT_THAT(by_bug(report, "place").at("a"), HasSubstr("cell panics.rs:8"));
  EXPECT_EQ(triage_ids(crashes, compile({"rustc", "-O", "--edition=2021", source})), ids);

  const std::string library = compile({"rustc", "-g", "-Copt-level=1", "-Cpanic=abort", "--edition=2021",
                                       "--cfg=harness", "--crate-type=staticlib", source});
  EXPECT_EQ(triage_ids(crashes, compile({"clang", "-fsanitize=fuzzer", library})), ids);

  for (const std::string& name : names_in(crashes)) {
    const CommandOptions options{.environment = {{"RUST_BACKTRACE", name.ends_with('0')   ? "0"
                                                                    : name.ends_with('1') ? "1"
                                                                                          : "full"}},
                                 .input = read_file(fs::path(crashes) / name)};
    put(work / "logs/" + name, run_command({program}, options).err);
  }
  EXPECT_EQ(by_bug(fzt_json({"triage", work / "logs"}, 1)), ids);
}

TEST(Triage, GivesHangsAndExhaustedMemoryAPlace) {
  const TempFolder work;
  const std::string crashes = put_all(work / "crashes", {{"spin-1", "spin"},
                                                         {"spin-2", "spin!"},
                                                         {"spin-3", "spin?"},
                                                         {"doze-1", "doze"},
                                                         {"hoard-1", "hoard"},
                                                         {"jump-1", "jump"}});
  for (const std::string& binary : {target("awkward.c", Build::libfuzzer), target("awkward.c", Build::plain),
                                    target("awkward.c", Build::plain, {"-static"})}) {
    const json report = fzt_json({"triage", crashes, "--timeout=400ms", "--memory=100", "--", binary}, 1);
    EXPECT_EQ(by_bug(report, "kind"), (Named{{"spin", "timeout"},
                                             {"doze", "timeout"},
                                             {"hoard", "out-of-memory"},
                                             {"jump", "null-dereference"}}));
    for (const char* bug : {"spin", "doze", "hoard"})
      EXPECT_THAT(by_bug(report, "place")[bug], StartsWith(bug));
  }
}

TEST(Triage, FindsTheTargetByItself) {
  const TempFolder work;
  const CommandOptions here{.folder = work.path()};
  const std::string crash = chunk(record('X'));
  put(work / "crashes/one", crash);
  const CommandResult lost = fzt({"triage", "crashes"}, here);
  EXPECT_EQ(lost.status, 2);
  EXPECT_THAT(lost.err, HasSubstr("-- ./TARGET"));

  // An AFL folder's command is not believed if it names a program inside the folder, or an ordinary one.
  put(work / "out/default/crashes/id:000000,sig:11,src:000000,time:5,execs:9,op:havoc,rep:2", crash);
  put_all(work / "out/default", {{"crashes/README.txt", "words"},
                                 {"fuzzer_stats", ""},
                                 {"queue/id:000000,time:0,execs:0,orig:a", "a"}});
  make_folder(work / "bin");
  for (const char* copy : {"bin/afl", "out/afl"}) fs::copy(target("chunks.c", Build::afl), work / copy);
  for (const char* command : {"out/afl\n", "/bin/touch\nowned\n"}) {
    put(work / "out/default/cmdline", command);
    EXPECT_EQ(fzt({"triage", "out"}, here).status, 2);
  }
  EXPECT_FALSE(fs::exists(work / "owned"));
  put(work / "out/default/cmdline", "bin/afl\n");

  put(work / "fuzz/artifacts/parse/crash-1", crash);
  make_folder(work / "fuzz/target/x86_64-unknown-linux-gnu/release");
  fs::copy(target("chunks.c", Build::libfuzzer), work / "fuzz/target/x86_64-unknown-linux-gnu/release/parse");
  fs::copy(target("chunks.c", Build::asan), work / "only");
  const CommandResult all = fzt({"triage", "--json", "out", "fuzz/artifacts/parse", "crashes"}, here);
  EXPECT_EQ(json::parse(all.out)["buckets"][0]["inputs"].size(), 3U);
  for (const char* chosen : {"bin/afl (", "release/parse (", "./only ("})
    EXPECT_THAT(all.err, HasSubstr(chosen));

  put(work / "fzt.toml",
      "\xef\xbb\xbfversion = 1\r\n\r\ntarget = ['bin/afl']\r\nignore = ['read_pixel']\r\n");
  const CommandResult configured = fzt({"triage", "crashes"}, here);
  EXPECT_THAT(configured.err, HasSubstr("bin/afl (from fzt.toml)"));
  EXPECT_THAT(configured.out, HasSubstr("read_records"));
  put(work / "fzt.toml", "\ntraget = []\n");
  EXPECT_THAT(fzt({"triage", "crashes"}, here).err, HasSubstr("fzt.toml:2: traget: not a setting"));
}

TEST(Triage, SavesEachBugMinimizedWithACommandThatReproducesIt) {
  const TempFolder work;
  const std::string crashes = put_all(
      work / "crashes", {{"a-1", "some BUG here"}, {"a-2", "BUG and more and more"}, {"b-1", "a leak too"}});
  const Words command = {
      "triage", crashes, "-o", crashes + "/bugs", "--minimize", "--", target("awkward.c", Build::libfuzzer)};
  fzt_json(command, 1);
  const Named ids = by_bug(fzt_json(command, 1));
  const std::string folder = crashes + "/bugs/" + ids.at("a");
  EXPECT_EQ(read_file(folder + "/input"), "some BUG here");
  EXPECT_EQ(read_file(folder + "/minimized"), "BUG");
  EXPECT_EQ(read_file(crashes + "/bugs/" + ids.at("b") + "/minimized"), "leak");
  EXPECT_THAT(read_file(crashes + "/bugs/index.html"), HasSubstr("What triggers it"));
  EXPECT_THAT(read_file(folder + "/report.txt"), HasSubstr("the_bug"));
  EXPECT_THAT(run_command({"bash", folder + "/reproduce.txt"}).err, HasSubstr("SEGV"));
}

class GoReleases : public ::testing::TestWithParam<std::string> {
 protected:
  /// Two inputs for each word.
  void put_faults(const Words& words) {
    for (const std::string& word : words) {
      put_all(corpus, {{word + "-1", go_string_entry(word + " x")},
                       {word + "-2", go_string_entry(word + " other text 7")}});
    }
  }

  TempFolder work;
  std::string package = copy_go_package("gofaults", work);
  std::string corpus = package + "/testdata/fuzz/FuzzFault";
  CommandOptions options{.folder = package, .environment = with_go(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Triage, GoReleases, ::testing::Values(debian_go(), current_go()));

TEST_P(GoReleases, EveryKindOfFailureIsOneBugOnBothRunners) {
  const Named kinds = {{"index", "index-out-of-range"},
                       {"nil", "nil-dereference"},
                       {"custom", "panic"},
                       {"error", "test-failure"},
                       {"short", "test-failure"},
                       {"magic", "test-failure"},
                       {"overflow", "stack-overflow"},
                       {"elsewhere", "panic"},
                       {"deadlock", "deadlock"},
                       {"exit", "exit"},
                       {"logfatal", "exit"},
                       {"spin", "timeout"}};
  for (const auto& [word, kind] : kinds) put_faults({word});
  put_faults({"skip", "second"});
  put(corpus + "/echo-1",
      go_string_entry("echo panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n\t/x/main.go:3 +0x1\n--- "
                      "FAIL: FuzzFault"));

  const json report = fzt_json({"triage", corpus, "--timeout=700ms", "--runner=go-worker"}, 1, options);
  EXPECT_EQ(by_bug(report, "kind"), kinds);
  EXPECT_EQ(report["passed"].size(), 5U);
  EXPECT_THAT(by_bug(report, "place")["spin"], StartsWith("gofaults.spin "));
  EXPECT_THAT(by_bug(report, "place")["error"], HasSubstr("fuzz_test.go:79"));

  put(package + "/fuzz_test.go", "// Moved down.\n\n" + read_file(package + "/fuzz_test.go"));
  EXPECT_EQ(by_bug(fzt_json({"triage", corpus, "--timeout=700ms", "--runner=process"}, 1, options)),
            by_bug(report));
}

TEST_P(GoReleases, LogsOfGoTestGiveTheSameBugs) {
  put_faults({"index", "custom", "error", "overflow", "race"});
  options.environment.insert({{"GOFLAGS", "-race"}, {"CGO_ENABLED", "1"}});
  const json report = fzt_json({"triage", corpus}, 1, options);
  EXPECT_EQ(by_bug(report, "kind")["race"], "data-race");
  must_run({GetParam(), "test", "-c", "-o", work / "built"}, options);
  for (const std::string& name : names_in(corpus)) {
    const CommandResult run = run_command({work / "built", "-test.run=FuzzFault/" + name}, options);
    put(work / "logs/" + name + ".log", run.out + run.err);
  }
  EXPECT_EQ(by_bug(fzt_json({"triage", work / "logs"}, 1, options)), by_bug(report));
}

}  // namespace
}  // namespace fzt::test

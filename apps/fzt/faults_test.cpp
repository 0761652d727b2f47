// Signals, and machines that deny things.

#include <fmt/core.h>

#include "running_test.h"

namespace fzt::test {
namespace {

class Faults : public ::testing::Test {
 protected:
  void SetUp() override {
    fs::copy(target("awkward.c", Build::libfuzzer), binary);
    make_folder(work / "tmp");
  }

  /// Runs fzt, and signals it once the shell condition `when` holds. It is killed if it takes 10 s to stop.
  CommandResult signalled(const char* signal, const std::string& when, const Words& arguments,
                          const std::string& mode) {
    const std::string script = fmt::format(
        "set -m; \"$@\" & for i in $(seq 3000); do {} && break; sleep 0.01; done; kill -{} $!; timeout 10 "
        "tail -s 0.01 --pid=$! -f /dev/null || kill -9 $!; wait $!",
        when, signal);
    return run_command(Words{"bash", "-c", script, "bash", build_path("fzt")} + arguments,
                       {.folder = work.path(), .environment = {{"AWKWARD", mode}, {"TMPDIR", work / "tmp"}}});
  }

  void expect_nothing_left() {
    for (int i = 0; i < 1000 && !(processes_running(binary).empty() && fs::is_empty(work / "tmp")); ++i)
      usleep(10'000);
    EXPECT_THAT(processes_running(binary), ::testing::IsEmpty());
    EXPECT_THAT(names_in(work / "tmp"), ::testing::IsEmpty());
  }

  /// Each command gets the right answer when it is started through `launcher`.
  void expect_commands_work(const Words& launcher, const std::string& program = build_path("fzt")) {
    put_all(work / "in", {{"crash", "a BUG."}, {"fine", "fine"}, {"spin", "spin"}});
    fs::copy(target("awkward.c", Build::plain), work / "plain", fs::copy_options::skip_existing);
    fs::permissions(work.path(), fs::perms::all);
    for (const char* name : {"./target", "./plain"}) {
      const CommandOptions here{.folder = work.path(), .environment = {{"LSAN_OPTIONS", "detect_leaks=0"}}};
      const CommandResult replay = run_command(
          launcher + Words{program, "replay", "--json", "-j8", "--timeout=500ms", "in", "--", name}, here);
      ASSERT_EQ(replay.status, 1) << replay.err;
      EXPECT_EQ(by_input(json::parse(replay.out)),
                (Named{{"crash", "fail"}, {"fine", "pass"}, {"spin", "timeout"}}));
      EXPECT_THAT(run_command(launcher + Words{program, "triage", "in/crash", "--", name}, here).out,
                  HasSubstr("the_bug"));
      const CommandResult minimize = run_command(
          launcher + Words{program, "minimize", "-j8", "in/crash", "-o", "out", "--", name}, here);
      EXPECT_THAT(minimize.out, HasSubstr("\"BUG\"")) << minimize.err;
    }
  }

  TempFolder work;
  std::string binary = work / "target";
};

TEST_F(Faults, MinimizeKeepsItsBestResultOnCtrlCAndKill) {
  const std::string original = std::string(1 << 20, 'x') + "BUG" + std::string(1 << 20, 'y');
  put(work / "in", original);
  for (const char* signal : {"INT", "KILL"}) {
    fs::remove(work / "in.min");
    const CommandResult result =
        signalled(signal, "test -f in.min", {"minimize", "-j1", "in", "--", binary}, "slow");
    EXPECT_EQ(result.status, signal[0] == 'I' ? 130 : 137) << result.err;
    EXPECT_THAT(read_file(work / "in.min"), HasSubstr("BUG"));
    EXPECT_LT(fs::file_size(work / "in.min"), original.size());
    EXPECT_TRUE(read_file(work / "in") == original);
    expect_nothing_left();
  }
}

TEST_F(Faults, AStuckTargetAndItsChildrenDoNotOutliveFzt) {
  put_all(work / "in", {{"a", "BUG"}, {"b", "spin"}});
  // Only what is handed to the target counts: other files that fzt opens on the way hold this word too.
  const std::string spinning = "grep -qs spin tmp/*/input $(find /proc/$!/fd -lname '*fzt-input*')";
  for (const char* runner : {"--runner=harness", "--runner=process"}) {
    const Words command = {"triage", "--json", "-j1", "--timeout=1m", runner, "in", "--", binary};
    const CommandResult interrupted = signalled("INT", spinning, command, "children");
    EXPECT_EQ(interrupted.status, 130);
    const json partial = json::parse(interrupted.out);
    EXPECT_EQ(partial["complete"], false);
    EXPECT_EQ(partial["buckets"].size(), 1U);
    expect_nothing_left();
    signalled("KILL", spinning, command, "children");
    expect_nothing_left();
  }
}

TEST_F(Faults, AFullOrClosedOutputIsAnError) {
  const std::string command =
      shell_command({build_path("fzt"), "replay", put(work / "a", "fine"), "--", binary});
  const CommandResult full = run_command({"bash", "-c", command + " >/dev/full"});
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("No space left"));
  const CommandResult closed = run_command({"bash", "-c", "exec 4> >(true); wait $!; " + command + " >&4"});
  EXPECT_EQ(closed.status, 2);
  EXPECT_THAT(closed.err, HasSubstr("Broken pipe"));
}

TEST_F(Faults, TwoRunsIntoOneFolderLeaveWholeFiles) {
  put_all(work / "in", {{"a", "a BUG"}, {"b", "a leak"}});
  const std::string command =
      shell_command({build_path("fzt"), "triage", "in", "-o", "out", "--minimize", "--", binary});
  EXPECT_EQ(run_command({"bash", "-c", command + " & " + command + "; a=$?; wait $!; exit $((a + $?))"},
                        {.folder = work.path()})
                .status,
            2);
  const json report = json::parse(read_file(work / "out/report.json"));
  EXPECT_EQ(read_file(work / "out/" + by_bug(report).at("a") + "/minimized"), "BUG");
  EXPECT_THAT(names_in(work / "out"), Not(::testing::Contains(::testing::StartsWith("."))));
}

TEST_F(Faults, WorksWithFewDescriptorsAndLeavesNoCore) {
  expect_commands_work({"prlimit", "--nofile=32", "--core=unlimited"});
  EXPECT_THAT(names_in(work.path()), Not(::testing::Contains(::testing::StartsWith("core"))));
}

TEST_F(Faults, WorksWherePersonalityAndPtraceAreDenied) {
  expect_commands_work({compile({"gcc", source_path("testdata/targets/deny.c")})});
}

TEST_F(Faults, WorksWithoutDevShmAndWithANoexecTmp) {
  const std::string mounts =
      "mount -t tmpfs -o noexec none tmp && mount -t tmpfs -o ro none /dev/shm && TMPDIR=$PWD/tmp exec "
      "\"$@\"";
  const Words as_root = getuid() == 0 ? Words() : Words{"--map-root-user"};
  expect_commands_work(Words{"unshare", "--mount"} + as_root + Words{"bash", "-c", mounts, "bash"});
}

TEST_F(Faults, WorksForAnOrdinaryUserFromAPathWithASpace) {
  const std::string home = work / "my tools";
  make_folder(home);
  for (const char* part : {"fzt", "lib"})
    fs::copy(build_path(part), fs::path(home) / part,
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  const Words as_user =
      getuid() == 0 ? Words{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"} : Words();
  const Words launcher = as_user + Words{"env", "LD_LIBRARY_PATH=" + home + "/lib"};
  expect_commands_work(launcher, home + "/fzt");

  fs::permissions(work / "in/crash", fs::perms::none);
  const CommandResult denied = run_command(
      launcher + Words{home + "/fzt", "replay", "--json", work / "in/crash", work / "in/fine", "--", binary});
  EXPECT_EQ(denied.status, 1);
  EXPECT_EQ(by_input(json::parse(denied.out), "cause")["crash"], "Permission denied");
}

}  // namespace
}  // namespace fzt::test

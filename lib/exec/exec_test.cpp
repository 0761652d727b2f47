#include <unistd.h>

#include "fzt/agent/protocol.h"
#include "fzt/base/parallel.h"
#include "fzt/exec/capture_internal.h"
#include "fzt/exec/pool.h"
#include "fzt/exec/procfs_internal.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

TEST(Capture, KeepsTheStartTheFirstReportAndTheEndOfAFlood) {
  const std::string block(50'000, '.');
  for (const int before : {0, 1, 15, 16, 20, 21, 100}) {
    Capture capture;
    capture.append("start");
    for (int i = 0; i < before; ++i) capture.append(block);
    const std::string report =
        "header\n" + std::string(agent::kFrameMark) + std::string(100'000, '#') + "summary";
    for (std::size_t at = 0; at < report.size(); at += 30'000)
      capture.append(std::string_view(report).substr(at, 30'000));
    for (int i = 0; i < 100; ++i) capture.append(block);
    capture.append("end");
    const std::string kept = capture.take();
    EXPECT_TRUE(kept.starts_with("start") && kept.ends_with("end") && contains(kept, report)) << before;
    EXPECT_LT(kept.size(), 2U << 20);
    EXPECT_EQ(capture.take(), "");
  }
}

TEST(Target, IsKnownByItsBinary) {
  using Kinds = std::vector<RunnerKind>;
  const auto runners = [](Build build, const Words& flags = {}) {
    return runners_for(inspect_target({target("awkward.c", build, flags)}), false);
  };
  EXPECT_EQ(runners(Build::libfuzzer), (Kinds{RunnerKind::harness, RunnerKind::main, RunnerKind::process}));
  EXPECT_EQ(runners(Build::afl), runners(Build::libfuzzer));
  EXPECT_EQ(runners(Build::asan), (Kinds{RunnerKind::main, RunnerKind::process}));
  EXPECT_EQ(runners(Build::plain, {"-static"}), Kinds{RunnerKind::process});
  EXPECT_THAT(command_for(inspect_target({"cat", "--in=@@"}), "x"), ElementsAre("cat", "--in=x"));
}

TEST(Pool, WorkersAgreeAndStepDownTogether) {
  const Target threaded = inspect_target({target("awkward.c", Build::libfuzzer)});
  setenv("AWKWARD", "init-threads", 1);
  RunnerPool pool(threaded, runners_for(threaded, false), {}, 4);
  std::vector<std::string> kinds(24);
  parallel_for(kinds.size(), 4, [&](std::size_t i, unsigned worker) {
    kinds[i] =
        failure_of(pool.run(worker, i % 2 == 0 ? "fine" : "BUG", {}), threaded).value_or(CrashReport()).kind;
  });
  unsetenv("AWKWARD");
  for (std::size_t i = 0; i < kinds.size(); ++i) EXPECT_EQ(kinds[i], i % 2 == 0 ? "" : "SEGV");
  EXPECT_EQ(pool.kind(), RunnerKind::main);
}

TEST(Pool, AnIsolatedRunForgetsWhatAReusedProcessSaw) {
  const Target stateful = inspect_target({target("awkward.c", Build::libfuzzer)});
  setenv("AWKWARD", "state", 1);
  RunnerPool pool(stateful, {RunnerKind::harness}, {.reuse = true}, 1);
  pool.warm_up(0);
  unsetenv("AWKWARD");
  // Every fifth call in a process fails.
  const auto fifth_fails = [&](bool isolated) {
    for (int call = 1; call < 5; ++call) EXPECT_FALSE(failure_of(pool.run(0, "fine", {}), stateful));
    return failure_of(pool.run(0, "fine", {.isolated = isolated}), stateful).has_value();
  };
  EXPECT_FALSE(fifth_fails(true));
  EXPECT_TRUE(fifth_fails(false));
}

/// FZT_SOAK_RUNS=1000000 makes this a soak test.
TEST(Pool, DoesNotGrowWithTheNumberOfRuns) {
  const char* asked = std::getenv("FZT_SOAK_RUNS");
  const std::size_t runs = asked != nullptr ? std::stoul(asked) : 3000;
  const Target subject = inspect_target({target("awkward.c", Build::libfuzzer)});
  RunnerPool clean(subject, {RunnerKind::harness}, {}, 2);
  RunnerPool reused(subject, {RunnerKind::harness}, {.reuse = true}, 2);
  RunnerPool fresh(subject, {RunnerKind::process}, {}, 2);
  const auto work = [&](std::size_t count) {
    parallel_for(count, 2, [&](std::size_t i, unsigned worker) {
      RunnerPool& pool = i % 2003 == 0 ? fresh : i % 7 == 0 ? clean : reused;
      const bool crashes = i % 50 == 0;
      if (i % 20011 == 1) {
        EXPECT_EQ(pool.run(worker, "spin", {.timeout = std::chrono::milliseconds(20)}).end,
                  Execution::End::timed_out);
      }
      EXPECT_EQ(failure_of(pool.run(worker, crashes ? "BUG" : "fine", {}), subject).has_value(), crashes);
    });
    for (RunnerPool* pool : {&clean, &reused, &fresh}) {
      for (const unsigned worker : {0, 1}) pool->run(worker, "fine", {});
    }
  };
  work(1000);
  const std::size_t descriptors = names_in("/proc/self/fd").size();
  const std::uint64_t memory = resident_bytes(getpid());
  work(runs);
  EXPECT_EQ(names_in("/proc/self/fd").size(), descriptors);
  // This process, six keepers, and four servers with a child each.
  EXPECT_LE(process_tree(getpid()).size(), 15U);
  RecordProperty("grown_bytes", std::to_string(static_cast<std::int64_t>(resident_bytes(getpid()) - memory)));
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // These hold on to freed memory.
  EXPECT_LT(resident_bytes(getpid()), memory + (4 << 20));
#endif
}

}  // namespace
}  // namespace fzt::test

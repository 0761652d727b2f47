#include <fmt/core.h>

#include <random>

#include "running_test.h"

namespace fzt::test {
namespace {

/// Random mixtures of the harmless records of chunks.c.
std::string harmless_chunks(const std::string& folder) {
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    std::string body;
    for (unsigned records = random() % 6; records > 0; --records) {
      const std::string record = "HGLOPSd"[random() % 7] + std::string("\0\0", 2);
      for (unsigned copies = random() % 5; copies > 0; --copies) body += record;
    }
    put(fmt::format("{}/{:03}", folder, i), "CHNK" + store_uint(body.size(), 4, ByteOrder::little) + body);
  }
  return folder;
}

TEST(Distill, LosesNothingThatLibFuzzerWouldAddBack) {
  const TempFolder work;
  const std::string corpus = harmless_chunks(work / "corpus");
  const std::string binary = target("chunks.c", Build::libfuzzer);
  const json result = fzt_json({"distill", corpus, "-o", work / "one", "-j1", "--", binary}, 0);
  fzt_json({"distill", corpus, "-o", work / "four", "-j4", "--", binary}, 0);
  EXPECT_EQ(names_in(work / "one"), names_in(work / "four"));
  EXPECT_EQ(result["unstable_features"], 0);
  EXPECT_EQ(names_in(corpus).size(), 300U);

  make_folder(work / "peer");
  must_run({binary, "-set_cover_merge=1", work / "peer", corpus});
  EXPECT_LE(names_in(work / "one").size(), names_in(work / "peer").size());
  EXPECT_THAT(run_command({binary, "-merge=1", work / "one", corpus}).err,
              HasSubstr(" 0 new coverage edges"));

  const json edges = fzt_json({"distill", corpus, "-o", work / "edges", "--edges", "--", binary}, 0);
  EXPECT_EQ(edges["features"], result["edges"]);
  EXPECT_LT(edges["kept"].size(), result["kept"].size());
}

TEST(Distill, KeepsEveryTupleThatAflSees) {
  const TempFolder work;
  const std::string corpus = harmless_chunks(work / "corpus");
  const std::string binary = target("chunks.c", Build::afl);
  fzt_json({"distill", corpus, "-o", work / "out", "--", binary}, 0);
  const auto edges_in = [&](const std::string& folder) {
    must_run({"afl-showmap", "-q", "-C", "-e", "-i", folder, "-o", work / "map", "--", binary},
             {.folder = work.path()});
    return read_file(work / "map");
  };
  EXPECT_EQ(edges_in(work / "out"), edges_in(corpus));
  EXPECT_LT(names_in(work / "out").size(), 30U);
}

TEST(Distill, SetsCrashesAsideAndKeepsProtectedSeeds) {
  const TempFolder work;
  const std::string corpus = harmless_chunks(work / "corpus");
  put_all(corpus, {{"crash", "CHNKx"}, {"seed-1", "a"}, {"seed-2", "b"}});
  const json result = fzt_json(
      {"distill", corpus, "-o", work / "out", "--keep=seed-*", "--", target("chunks.c", Build::libfuzzer)},
      1);
  EXPECT_THAT(names_in(work / "out"), ::testing::IsSupersetOf({"seed-1", "seed-2"}));
  EXPECT_FALSE(fs::exists(work / "out/crash"));
  EXPECT_EQ(result["set_aside"][0]["outcome"], "fail");
  EXPECT_THAT(result["growth"]["source"].get<std::string>(), HasSubstr("checkout"));
}

TEST(Distill, RefusesWhatItCannotDo) {
  const TempFolder work;
  put(work / "corpus/a", "a");
  EXPECT_THAT(
      fzt({"distill", work / "corpus", "-o", work / "out", "--", target("chunks.c", Build::asan)}).err,
      HasSubstr("-fsanitize=fuzzer"));
  EXPECT_THAT(
      fzt({"distill", work / "corpus", "-o", work / "corpus/", "--", target("chunks.c", Build::libfuzzer)})
          .err,
      HasSubstr("never changes"));
}

TEST(Distill, ChartsCoverageByAflNamesOrFileTimes) {
  const TempFolder work;
  const std::string binary = target("chunks.c", Build::libfuzzer);
  const std::string deep("CHNK\3\0\0\0H\0\0", 11);
  put_all(work / "queue", {{"id:000000,time:0,execs:0,orig:a", "a"},
                           {"id:000001,src:000000,time:42000,execs:9,op:havoc,rep:2", deep}});
  const CommandResult text =
      fzt({"distill", work / "queue", "-o", work / "out", "--svg", work / "chart.svg", "--", binary});
  EXPECT_THAT(text.out, HasSubstr("99% by 42s"));
  EXPECT_THAT(read_file(work / "chart.svg"), HasSubstr("99% by 42s"));

  put_all(work / "corpus", {{"a", "a"}, {"b", deep}});
  fs::last_write_time(work / "corpus/a", fs::last_write_time(work / "corpus/b") - std::chrono::seconds(90));
  EXPECT_EQ(fzt_json({"distill", work / "corpus", "-o", work / "out2", "--", binary},
                     0)["growth"]["seconds_to"]["90"],
            90);
}

TEST(Distill, InstrumentsAGoPackageAndReadsItsCache) {
  const TempFolder work;
  const std::string package = copy_go_package("gotarget", work);
  const CommandOptions options{.folder = package, .environment = with_go(debian_go())};
  put_all(package + "/testdata/fuzz/FuzzParse",
          {{"a", go_string_entry("a=b")}, {"longer", go_string_entry("c=dd")}});
  // The cache outlives the test, and other tests fuzz this package.
  put(package + "/go.mod", "module example.com/distilled\n\ngo 1.19\n");
  const std::string cache = options.environment.at("GOCACHE") + "/fuzz/example.com/distilled/FuzzParse";
  put(cache + "/cached", go_string_entry("a=\"b\""));
  fzt_json({"distill", ".", "--fuzz=FuzzParse", "-o", work / "out", "--edges"}, 0, options);
  EXPECT_THAT(names_in(work / "out"), ElementsAre("a", "cached"));
}

}  // namespace
}  // namespace fzt::test

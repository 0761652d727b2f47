#include "fzt/workflow/saved_report.h"

#include <nlohmann/json.hpp>
#include <random>

#include "fzt/base/error.h"
#include "fzt/testing/sample_findings.h"
#include "fzt/testing/testing.h"
#include "fzt/workflow/baseline.h"

namespace fzt::test {
namespace {

using Reports = std::vector<std::pair<std::string, std::string>>;

Reports sharded_reports(const std::vector<SampleCrash>& crashes, unsigned shards) {
  Reports reports;
  for (unsigned shard = 1; shard <= shards; ++shard) {
    std::vector<SampleCrash> share;
    for (std::size_t i = shard - 1; i < crashes.size(); i += shards) share.push_back(crashes[i]);
    Findings findings = sample_findings(share);
    findings.shard = shard;
    findings.shards = shards;
    reports.emplace_back(std::to_string(shard) + ".json", triage_json(findings));
  }
  return reports;
}

void expect_merge_refused(const Reports& reports, const std::string& message) {
  EXPECT_THAT([&] { merge_reports(reports); }, testing::ThrowsMessage<Error>(HasSubstr(message)));
}

TEST(SavedReport, ShardsMergeIntoExactlyOneRun) {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    std::vector<SampleCrash> crashes;
    crashes.reserve(25);
    for (int i = 0; i < 25; ++i) {
      const auto pick = [&](const char* stem, unsigned count) {
        return stem + std::to_string(random() % count);
      };
      crashes.push_back({.input = pick("in", 1000) + '-' + std::to_string(i),
                         .function = pick("f", 2),
                         .caller = pick("g", 3),
                         .object = pick("o", 3),
                         .evidence = static_cast<Evidence>(random() % 4)});
    }
    Reports reports = sharded_reports(crashes, 1 + round % 5);
    std::ranges::shuffle(reports, random);
    ASSERT_EQ(triage_json(merge_reports(reports)), triage_json(sample_findings(crashes))) << round;
  }
}

TEST(SavedReport, KeepsNamesThatAreNotUtf8AndEveryOutcome) {
  const Findings findings = sample_findings(
      {{.input = "a\xff\n", .function = "f\xfe"}, {.input = "a\xfe\n", .function = "f\xfe"}, {"caf\xc3\xa9"}},
      {{.input = "ok"},
       {.input = "odd", .outcome = Outcome::flaky},
       {.input = "pipe", .outcome = Outcome::error}});
  const std::string text = triage_json(findings);
  const auto json = nlohmann::json::parse(text);
  EXPECT_EQ(json["passed"].dump() + json["flaky"].dump() + json["errors"].dump(), R"(["ok"]["odd"]["pipe"])");
  EXPECT_EQ(json["buckets"][0]["status"], "new");
  EXPECT_EQ(json["buckets"][1]["inputs"][0], "caf\xc3\xa9");
  const Findings merged = merge_reports({{"r", "\xef\xbb\xbf" + text}});
  EXPECT_THAT(merged.bugs[0].inputs(), ElementsAre("a\xfe\n", "a\xff\n"));
  EXPECT_EQ(merged.bugs[0].signature().place.function, "f\xfe");
  EXPECT_EQ(triage_json(merged), text);
}

TEST(SavedReport, NeverMergesLessThanAWholeRun) {
  const Reports three = sharded_reports({{"a"}, {"b"}, {"c"}}, 3);
  expect_merge_refused({three[0], three[2]}, "shard 2/3 is missing");
  expect_merge_refused({three[0], three[1], three[1], three[2]}, "are both shard 2/3");
  expect_merge_refused({three[0], sharded_reports({{"a"}, {"b"}}, 2)[1]}, "different runs");
  expect_merge_refused({{"cut", three[0].second.substr(0, 900)}}, "cut: the report is damaged");
  expect_merge_refused({{"r", triage_json({.complete = false})}}, "interrupted");
  expect_merge_refused({{"a", triage_json({})}, {"b", triage_json({.key = KeyDetail::path})}}, "--key=path");
  expect_merge_refused(
      {{"a", triage_json(sample_findings({{"x"}}))}, {"b", triage_json({.results = {{"x"}}})}},
      "x: the reports disagree");
}

TEST(SavedReport, RefusesEditedReports) {
  const auto expect_refused = [](const char* pointer, const nlohmann::ordered_json& value,
                                 const char* message) {
    auto json = nlohmann::ordered_json::parse(triage_json(sample_findings({{"a"}})));
    json[nlohmann::ordered_json::json_pointer(pointer)] = value;
    expect_merge_refused({{"r", json.dump()}}, message);
  };
  expect_refused("/schema", 2, "schema 2 is unknown");
  expect_refused("/signature_version", 0, "another release");
  expect_refused("/buckets", nlohmann::ordered_json::array(), "a failed but is in no bucket");
  expect_refused("/results", nlohmann::ordered_json::array(), "results are missing");
  expect_refused("/buckets/0/paths/0/signature/id", "../../../../tmp/x", "not an id");
  expect_refused("/results/0/input_hex", "6g", "not lowercase hex");
  expect_refused("/results/0/size", -1, "negative");
  expect_merge_refused({{"r", std::string(100000, '[')}}, "nested too deeply");
}

TEST(SavedReport, LosesNoBugWhoseIdAnotherSiteHasToo) {
  std::vector<CallPath> paths(2, {.signature = {.id = "same"}, .inputs = {"input"}});
  paths[1].signature.site = paths[1].signature.path_id = "other";
  Findings findings;
  group_into_bugs(paths, findings);
  EXPECT_EQ(findings.bugs.size(), 2U);
}

/// These two files are never regenerated: every later release must open them.
TEST(SavedReport, FilesOfFormatOneStillOpen) {
  Findings findings = merge_reports({{"v1", read_file(source_path("testdata/compat/report-v1.json"))}});
  apply_baseline(read_baseline(source_path("testdata/compat/baseline-v1.toml")), findings);
  ASSERT_EQ(findings.bugs.size(), 2);
  EXPECT_THAT(findings.bugs[0].inputs(), ElementsAre("crashes/nested\xff", "crashes/palette"));
  EXPECT_EQ(findings.bugs[0].note, "The palette is optional.");
  EXPECT_EQ(findings.bugs[1].smallest().report.freed.at(1).function, "read_records");
  EXPECT_EQ(findings.new_bugs(), 0);
  EXPECT_EQ(findings.count(Outcome::pass), 1);
}

TEST(SavedReport, IsToldFromOtherJson) {
  const std::string text = triage_json({});
  EXPECT_TRUE(is_triage_json(text));
  EXPECT_TRUE(is_triage_json(text.substr(0, 60)));
  EXPECT_TRUE(is_triage_json("\xef\xbb\xbf" + nlohmann::ordered_json::parse(text).dump()));
  EXPECT_FALSE(is_triage_json(R"({"schema": 1, "buckets": []})"));
  EXPECT_FALSE(is_triage_json(""));
}

}  // namespace
}  // namespace fzt::test

#include "fzt/workflow/baseline.h"

#include "fzt/base/error.h"
#include "fzt/testing/sample_findings.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

using Crashes = std::vector<SampleCrash>;

/// As saved and read again, with each entry's line as its note.
Baseline baseline_of(const Crashes& crashes) {
  Baseline baseline = updated_baseline({}, sample_findings(crashes));
  for (BaselineEntry& entry : baseline.entries) entry.note = "line " + std::to_string(entry.line);
  return parse_baseline(format_baseline(baseline), "known.toml");
}

Findings gated(const Baseline& baseline, const Crashes& crashes) {
  Findings findings = sample_findings(crashes);
  apply_baseline(baseline, findings);
  return findings;
}

Words notes_in(const Baseline& baseline) {
  Words notes;
  for (const BaselineEntry& entry : baseline.entries)
    notes.push_back((entry.retired ? "retired " : "") + entry.note);
  return notes;
}

TEST(Baseline, TellsKnownNewAndAbsentBugsAndNewPaths) {
  const Findings findings = gated(baseline_of({{"a"}, {"b", "emit", 30}}),
                                  {{"a"}, {.input = "a2", .caller = "retry"}, {"c", "lex", 50}});
  ASSERT_EQ(findings.bugs.size(), 2);
  EXPECT_TRUE(findings.bugs[0].known);
  EXPECT_EQ(findings.bugs[0].note, "line 12");
  for (const CallPath& path : findings.bugs[0].paths) EXPECT_EQ(path.is_new, path.inputs[0] == "a2");
  EXPECT_FALSE(findings.bugs[1].known);
  EXPECT_EQ(findings.bugs[1].likely_was, "");
  ASSERT_EQ(findings.absent.size(), 1);
  EXPECT_EQ(findings.absent[0].place, "emit parser.c:30");
}

TEST(Baseline, WeakEvidenceMatchesButAnotherFirmObjectDoesNot) {
  const auto known = [](Evidence listed, Evidence seen, const std::string& caller = "main") {
    const Baseline baseline = baseline_of({{.input = "a", .evidence = listed}});
    return gated(baseline, {{.input = "b", .caller = caller, .object = "other", .evidence = seen}})
        .bugs[0]
        .known;
  };
  EXPECT_FALSE(known(Evidence::firm, Evidence::firm));
  EXPECT_FALSE(known(Evidence::near, Evidence::firm));
  EXPECT_TRUE(known(Evidence::firm, Evidence::near));
  EXPECT_FALSE(known(Evidence::firm, Evidence::near, "retry"));
  EXPECT_TRUE(known(Evidence::firm, Evidence::wild, "retry"));
  EXPECT_TRUE(known(Evidence::wild, Evidence::firm));
  EXPECT_FALSE(known(Evidence::wild, Evidence::firm, "retry"));
}

TEST(Baseline, NotesFollowBugsThatAnEditMoved) {
  const Baseline old = baseline_of({{"a", "parse", 12}, {"b", "parse", 15}});
  const Findings findings = gated(old, {{"a", "parse", 114, 110}, {"b", "parse", 117, 110}});
  for (const Bug& bug : findings.bugs) {
    EXPECT_FALSE(bug.known);
    EXPECT_EQ(bug.likely_was, old.entries[bug.signature().place.line == 114 ? 0 : 1].id);
  }
  EXPECT_THAT(notes_in(updated_baseline(old, findings)), ElementsAre("line 12", "line 15"));
  EXPECT_EQ(gated(old, {{"a", "parse", 113, 110}}).bugs[0].likely_was, old.entries[0].id);
}

TEST(Baseline, AFixedBugKeepsItsNoteButIsNewIfItReturns) {
  Baseline old = baseline_of({{"a"}, {"b", "zip", 30}});
  old.entries[1].note.clear();
  const Baseline fixed = parse_baseline(format_baseline(updated_baseline(old, {})), "known.toml");
  EXPECT_THAT(notes_in(fixed), ElementsAre("retired line 12"));
  EXPECT_TRUE(gated(fixed, {}).absent.empty());
  const Findings back = gated(fixed, {{"a"}});
  EXPECT_FALSE(back.bugs[0].known);
  EXPECT_EQ(back.bugs[0].note, "line 12");
  EXPECT_THAT(notes_in(updated_baseline(fixed, back)), ElementsAre("line 12"));
}

TEST(Baseline, EntriesForOneBugKeepEachDifferentNote) {
  Baseline baseline = baseline_of({{"a"}});
  for (const char* note : {"line 1", "line 12"})
    baseline.entries.emplace_back(BaselineEntry(baseline.entries[0])).note = note;
  EXPECT_THAT(notes_in(updated_baseline(baseline, sample_findings({{"a"}}))), ElementsAre("line 12; line 1"));
}

TEST(Baseline, APartialRunOnlyAdds) {
  const Baseline old = baseline_of({{"a"}});
  for (const bool sharded : {false, true}) {
    Findings findings = sample_findings({{"b", "parse", 13}});
    findings.complete = sharded;
    findings.shards = sharded ? 2 : 1;
    apply_baseline(old, findings);
    EXPECT_TRUE(findings.absent.empty());
    EXPECT_THAT(notes_in(updated_baseline(old, findings)), ElementsAre("line 12", ""));
    findings.key = KeyDetail::path;
    EXPECT_THROW(updated_baseline(old, findings), Error);
  }
}

TEST(Baseline, OtherIdsAreRefusedButTheirNotesSurviveAnUpdate) {
  Baseline versioned = baseline_of({{"a"}, {"b", "zip", 30}});
  Baseline keyed = versioned;
  versioned.signature_version = kSignatureVersion + 1;
  keyed.key = KeyDetail::function;
  for (const Baseline& old : {versioned, keyed}) {
    EXPECT_THAT([&] { gated(old, {{"a"}}); }, testing::ThrowsMessage<Error>(HasSubstr("--update-baseline")));
    const Baseline updated = updated_baseline(old, sample_findings({{.input = "a", .object = "renamed"}}));
    EXPECT_TRUE(updated.fits(KeyDetail::line));
    EXPECT_THAT(notes_in(updated), ElementsAre("line 12", "retired line 30"));
  }
}

TEST(Baseline, AnUpdateWithNoNewsChangesNoByte) {
  Baseline baseline = baseline_of({{"a"}, {.input = "b", .caller = "retry"}, {"c", "bad\xff\033name", 30}});
  baseline.entries[0].note = "\"quoted\" \\ caf\xc3\xa9\nsecond line\t\033";
  const std::string text = format_baseline(baseline);
  const Findings again = sample_findings({{"c", "bad\xff\033name", 30}, {"a"}});
  EXPECT_EQ(format_baseline(updated_baseline(parse_baseline(text, "b"), again)), text);
}

TEST(Baseline, ReadsWhatEditorsSaveAndPeopleType) {
  const Baseline baseline = baseline_of({{"a"}});
  std::string windows = "\xef\xbb\xbf";
  for (const char c : format_baseline(baseline)) windows += c == '\n' ? "\r\n\r\n" : std::string(1, c);
  EXPECT_EQ(parse_baseline(windows, "b").entries, baseline.entries);
  const Baseline typed = parse_baseline("format = 1\n[[bug]]\nid = '" + baseline.entries[0].id + "'", "b");
  EXPECT_TRUE(gated(typed, {{"a"}}).bugs[0].known);
  EXPECT_FALSE(gated(typed, {{"a"}}).bugs[0].paths[0].is_new);
  EXPECT_TRUE(parse_baseline("", "b").entries.empty());
}

TEST(Baseline, ErrorsNameTheLineAndTheCause) {
  std::string dotted;
  for (int i = 0; i < 100000; ++i) dotted += "a.";
  const std::pair<std::string, std::string> cases[] = {
      {"format = 2", "b:1: baseline format 2"},
      {"name = 'x'", "no 'format = 1'"},
      {"format = 1\n<<<<<<< HEAD", "b:2: not a baseline"},
      {"format = 1\nkey = 'file'", "b:2: 'file' is not one of function, line, path"},
      {"format = 1\n[[bug]]\nid = '12'", "b:3: '12' is not an id"},
      {"format = 1\n[[bug]]\nnote = 'x'", "b:2: this entry has no id"},
      {"format = 1\n[[bug]]\nnotes = 'x'", "b:3: unknown key 'notes'"},
      {"format = 1\n[[bug]]\nnote = 5", "b:3: expected text"},
      {dotted + "a = 1", "b:1: the line is longer"}};
  for (const auto& test : cases) {
    EXPECT_THAT([&] { parse_baseline(test.first, "b"); },
                testing::ThrowsMessage<Error>(HasSubstr(test.second)));
  }
}

}  // namespace
}  // namespace fzt::test

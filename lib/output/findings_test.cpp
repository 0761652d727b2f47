#include <unistd.h>

#include <nlohmann/json.hpp>

#include "fzt/output/replay.h"
#include "fzt/output/triage.h"
#include "fzt/testing/sample_findings.h"
#include "fzt/testing/testing.h"
#include "fzt/workflow/baseline.h"

namespace fzt::test {
namespace {

/// Means something to a terminal, HTML, XML, Markdown and SARIF, and is not UTF-8.
constexpr const char* kMarkup =
    "\033[2J\xff</pre><img src=x onerror=\"document.title='ran'\">']]>&`|\\|[a](b){0}\n# x";

/// A known bug with a new path, a moved bug, a fixed one, and every other outcome.
Findings gated_findings() {
  Baseline baseline = updated_baseline({}, sample_findings({{"a"}, {"b", "emit", 30}, {"c", "lex", 50}}));
  for (BaselineEntry& entry : baseline.entries) entry.note = "about " + entry.function;
  Findings findings = sample_findings(
      {{"in/a"}, {.input = "in/again", .caller = "retry"}, {"in/b", "emit", 31}},
      {{.input = "in/fine"},
       {.input = "in/odd", .outcome = Outcome::flaky, .cause = "SEGV", .runs = 5, .failures = 2},
       {.input = "in/pipe", .outcome = Outcome::error, .cause = "not a regular file"}});
  apply_baseline(baseline, findings);
  return findings;
}

Findings findings_full_of_markup() {
  Findings findings =
      sample_findings({{.input = kMarkup,
                        .function = kMarkup,
                        .caller = kMarkup,
                        .object = kMarkup,
                        .kind = kMarkup,
                        .file = kMarkup,
                        .message = kMarkup}},
                      {{.input = std::string("z") + kMarkup, .outcome = Outcome::error, .cause = kMarkup}});
  findings.has_baseline = true;
  findings.absent = {{"0123456789abcdef", kMarkup, kMarkup, kMarkup}};
  findings.bugs[0].note = kMarkup;
  findings.bugs[0].specimen = {.file = kMarkup, .reproduce = kMarkup, .saved_as = kMarkup};
  findings.bugs[0].minimized = {.file = kMarkup, .values = {Value::of_string(kMarkup)}, .typed = true};
  return findings;
}

std::string xpath(const std::string& xml, const std::string& expression) {
  return std::string(trim(must_run({"xmllint", "--xpath", expression, "-"}, {.input = xml})));
}

/// Opens the page in Chromium, and returns the value of the JavaScript `expression` in it.
nlohmann::json evaluate_in_browser(const std::string& page, const std::string& expression) {
  const TempFolder folder;
  put(folder / "page.html", page + "<script>document.body.textContent = 'value:' + encodeURIComponent(" +
                                "JSON.stringify(" + expression +
                                ")).replaceAll('%', '=') + ':value'</script>");
  Words argv = {"chromium",
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder / "profile",
                "--dump-dom",
                "file://" + folder / "page.html"};
  if (geteuid() == 0) argv.emplace_back("--no-sandbox");
  const std::string dom = must_run(argv);
  std::string json;
  for (std::size_t at = dom.find("value:") + 6; dom.at(at) != ':'; at += dom[at] == '=' ? 3 : 1) {
    json += dom[at] == '=' ? static_cast<char>(std::stoi(dom.substr(at + 1, 2), nullptr, 16)) : dom[at];
  }
  return nlohmann::json::parse(json);
}

TEST(TriageText, HasARowForEachBugAndLeavesNoInputOut) {
  const Findings findings = gated_findings();
  EXPECT_EQ(render_triage_text(findings, {}),
            "ID                STATUS  KIND           PLACE              COUNT  SMALLEST\n" +
                findings.bugs[0].id +
                "  known   out-of-bounds  parse parser.c:12      2  in/a (4 B)\n"
                "    note: about parse\n"
                "    new call path: parse < retry (in/again)\n" +
                findings.bugs[1].id +
                "  new     out-of-bounds  emit parser.c:31       1  in/b (4 B)\n"
                "    most likely a known bug that an edit moved: " +
                findings.absent[0].id +
                " out-of-bounds in emit parser.c:30 (about emit)\n\n"
                "In the baseline, but no longer occurring:\n  " +
                findings.absent[0].id + " out-of-bounds in emit parser.c:30 (about emit)\n  " +
                findings.absent[1].id +
                " out-of-bounds in lex parser.c:50 (about lex)\n\n"
                "1 input passed:\n  in/fine\n\n"
                "1 flaky input:\n  in/odd: failed 2 of 5 runs\n\n"
                "1 input could not run:\n  in/pipe: not a regular file\n\n"
                "2 bugs in 6 inputs, 1 new; 1 passed, 1 flaky, 1 could not run\n");
}

TEST(TriageText, TellsTwinsApartMarksTiesAndExplainsIdsWhenVerbose) {
  std::vector<InputResult> passing(12, {.input = "fine"});
  Findings findings =
      sample_findings({{.input = "a", .object = "name"}, {.input = "b", .object = "title"}}, passing);
  findings.bugs[0].paths[0].signature.tie = Tie::build;
  findings.complete = false;
  const std::string brief = render_triage_text(findings, {});
  for (const char* part : {"\n    object name\n", "\n    object title\n", "\n* tied to this build",
                           "and 2 more", "interrupted"}) {
    EXPECT_THAT(brief, HasSubstr(part));
  }
  const std::string verbose = render_triage_text(findings, {.verbose = true});
  EXPECT_THAT(verbose, HasSubstr("#0 memcpy libc.so.6+0x40  [skipped: runtime]"));
  EXPECT_THAT(verbose, HasSubstr("key: out-of-bounds parse+2 | object name"));
  EXPECT_THAT(verbose, Not(HasSubstr("more;")));
}

TEST(Report, ShowsARecursionOnceAndNotTheAgent) {
  CallPath path;
  for (int i = 0; i < 100; ++i)
    path.report.stack.push_back({.function = i % 2 == 0 ? "even" : "odd", .line = 1});
  path.report.stack.insert(
      path.report.stack.end(),
      {{.function = "harness"}, {.module = "/lib/fzt/libfzt-agent.so"}, {.function = "_start"}});
  Sources sources;
  EXPECT_THAT(
      render_report(path, sources),
      testing::EndsWith("  #0 even\n  #1 odd\n  ... and 98 frames that repeat these\n  #100 harness\n"));
}

TEST(ReplayOutput, GivesCausePlaceAndCommand) {
  const Findings findings = gated_findings();
  const std::string text = render_replay_text(findings, {});
  EXPECT_THAT(
      text, HasSubstr("FAIL    in/a  heap-buffer-overflow: READ of size 1  at parse parser.c:12, known bug " +
                      findings.bugs[0].id + "\n        ./target in/a\n"));
  EXPECT_THAT(text,
              HasSubstr("FLAKY   in/odd  failed 2 of 5 runs: SEGV\nERROR   in/pipe  not a regular file\n"));
  EXPECT_TRUE(text.ends_with("6 inputs: 1 passed, 3 failed, 1 flaky, 1 could not run; 2 bugs, 1 new\n"))
      << text;

  const auto results = nlohmann::json::parse(render_replay_json(findings))["results"];
  EXPECT_EQ(results[0]["bug"], findings.bugs[0].id);
  EXPECT_EQ(results[3]["input"], "in/fine");
  EXPECT_EQ(results[3]["outcome"], "pass");
  EXPECT_TRUE(results[3].at("bug").is_null());
}

TEST(ReplayOutput, JunitFailsOnlyWhereTheGateDoes) {
  const char* counts =
      "concat(//testsuite/@tests, count(//testcase), ' ', //testsuite/@failures, count(//failure), ' ', "
      "//testsuite/@skipped, count(//skipped), ' ', //testsuite/@errors, count(//error))";
  EXPECT_EQ(xpath(render_junit(gated_findings()), counts), "66 22 22 11");
  EXPECT_EQ(xpath(render_junit({.complete = false}), counts), "11 00 00 11");
}

TEST(Markup, StaysTextInTerminalsJsonAndJunit) {
  const Findings findings = findings_full_of_markup();
  Sources sources;
  const Style verbose{.verbose = true};
  for (const std::string& text :
       {render_triage_text(findings, verbose), render_replay_text(findings, verbose),
        render_report(findings.bugs[0].paths[0], sources), render_replay_json(findings),
        render_markdown(findings), render_html(findings, sources)}) {
    for (const std::string_view line : split_lines(text)) EXPECT_EQ(printable(line), line);
  }
  EXPECT_TRUE(nlohmann::json::accept(render_replay_json(findings)));
  EXPECT_THAT(xpath(render_junit(findings), "string(//error/@message)"), printable(kMarkup));
}

TEST(Markup, StaysTextInMarkdown) {
  const std::string html = must_run({"cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink"},
                                    {.input = render_markdown(findings_full_of_markup())});
  EXPECT_EQ(
      xpath("<page>" + html + "</page>", "concat(count(//a | //img | //h1), ' ', count(//td), ' ', //td[5])"),
      "0 6 1");
}

TEST(Markdown, PutsNewBugsFirstAndFitsAJobSummary) {
  const std::string text = render_markdown(gated_findings());
  EXPECT_LT(text.find("| **new** | `out-of-bounds` | `emit parser.c:31` | 1 |"), text.find("| known |"));
  std::vector<SampleCrash> many(3000);
  for (std::size_t i = 0; i < many.size(); ++i)
    many[i].input = many[i].function = std::to_string(i) + std::string(200, 'f');
  const std::string large = render_markdown(sample_findings(many));
  EXPECT_LT(large.size(), 1 << 20);
  EXPECT_THAT(large, HasSubstr("more, listed in report.json"));
}

TEST(Sarif, LocatesEveryResultRelativeToTheCheckout) {
  const TempFolder checkout;
  put(checkout / "my src/parser.c", "int main() {\n");
  make_folder(checkout / ".git");
  const fs::path before = fs::current_path();
  fs::current_path(checkout / "my src");
  Sources sources;
  Findings findings = sample_findings({{.input = "a", .file = "/ci/work/my src/parser.c"},
                                       {.input = "a2", .file = "/ci/work/my src/parser.c"},
                                       {.input = "in/b",
                                        .function = "",
                                        .line = 0,
                                        .function_line = 0,
                                        .file = "",
                                        .message = "[a](b) {0}"}});
  const auto run = nlohmann::json::parse(render_sarif(findings, sources))["runs"][0];
  fs::current_path(before);

  const auto& placed = run["results"][0];
  const auto& location = placed["locations"][0]["physicalLocation"];
  EXPECT_EQ(location["artifactLocation"]["uri"], "my%20src/parser.c");
  EXPECT_EQ(location["region"]["startLine"], 12);
  EXPECT_EQ(placed["partialFingerprints"]["primaryLocationLineHash"], findings.bugs[0].id + ":1");
  EXPECT_EQ(placed["codeFlows"][0]["threadFlows"][0]["locations"].size(), 2);
  EXPECT_EQ(run["tool"]["driver"]["rules"].size(), 1);
  const auto& stackless = run["results"][1];
  EXPECT_EQ(stackless["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "b");
  EXPECT_EQ(stackless["locations"][0]["physicalLocation"]["region"]["startLine"], 1);
  EXPECT_THAT(stackless["message"]["text"].get<std::string>(), HasSubstr(R"(\[a\](b) {{0}})"));
}

TEST(Page, SortsByAnyColumnAndShowsSourceAndBytes) {
  const TempFolder folder;
  const std::string file = put(folder / "parser.c", "int main() {\n\tif (a < b) boom();\n");
  std::vector<SampleCrash> crashes;
  for (const auto& [function, count] : {std::pair("mid", 9), std::pair("zip", 10), std::pair("add", 1)}) {
    for (int i = 0; i < count; ++i) {
      crashes.push_back({.input = function + std::to_string(i),
                         .function = function,
                         .line = 2,
                         .function_line = 1,
                         .file = file});
    }
  }
  Findings findings = sample_findings(crashes);
  findings.bugs[0].minimized = {.file = "AB\x01"};
  findings.bugs[0].explanation = {
      .arguments = {{.value = Value::of_bytes("AB\x01"), .spans = {{.span = {0, 3}, .role = Role::fixed}}}}};
  Sources sources;
  const auto seen = evaluate_in_browser(render_html(findings, sources), R"js([
    ...[2, 2, 3, 3].map(column => {
      document.querySelectorAll('th button')[column].click();
      return [...document.querySelectorAll('tbody tr')].map(row => row.cells[2].innerText[0]).join('');
    }),
    document.querySelector(document.querySelector('tbody tr:last-child a').hash).innerText])js");
  EXPECT_THAT(Words(seen.begin(), seen.begin() + 4), ElementsAre("amz", "zma", "zma", "amz"));
  EXPECT_THAT(seen[4].get<std::string>(), HasSubstr("if (a < b) boom();"));
  EXPECT_THAT(seen[4].get<std::string>(), HasSubstr("41 42 01"));
  EXPECT_THAT(seen[4].get<std::string>(), testing::ContainsRegex("WHAT TRIGGERS IT\n.*AB. +fixed"));
}

TEST(Page, KeepsMarkupAsText) {
  Sources sources;
  const auto seen = evaluate_in_browser(render_html(findings_full_of_markup(), sources), R"js([
    document.querySelectorAll('img, [onerror], [src]').length,
    document.querySelector('td.wide').previousSibling.textContent,
    document.querySelector('.place').title])js");
  EXPECT_EQ(seen, nlohmann::json::array({0, printable(kMarkup), printable(kMarkup)}));
}

TEST(TriageFolder, HoldsEveryFormAndKeepsWhatWasThere) {
  const TempFolder folder;
  const Findings findings = gated_findings();
  const std::string bug = folder / findings.bugs[0].id;
  put(bug + "/input", "saved");
  Sources sources;
  write_triage_folder(folder.path(), findings, sources);
  EXPECT_THAT(names_in(folder.path()),
              testing::IsSupersetOf({"index.html", "report.json", "report.sarif", "summary.md"}));
  EXPECT_THAT(names_in(bug), ElementsAre("input", "report.txt", "reproduce.txt"));
  EXPECT_THAT(read_file(bug + "/report.txt"), HasSubstr("#1 parse /src/parser.c:12\n"));
  EXPECT_THAT(read_file(bug + "/reproduce.txt"), HasSubstr("\n./target in/a\n"));
}

}  // namespace
}  // namespace fzt::test

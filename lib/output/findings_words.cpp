#include <fmt/format.h>

#include <algorithm>

#include "fzt/output/explain.h"
#include "fzt/output/findings_words_internal.h"

namespace fzt {

std::string triage_summary(const Findings& findings) {
  std::string text =
      fmt::format("{} in {}", findings.bugs.empty() ? "No bugs" : counted(findings.bugs.size(), "bug"),
                  counted(findings.results.size(), "input"));
  if (findings.has_baseline && !findings.bugs.empty()) text += fmt::format(", {} new", findings.new_bugs());
  std::vector<std::string> others;
  for (const auto& [outcome, words] : {std::pair(Outcome::pass, "passed"), std::pair(Outcome::flaky, "flaky"),
                                       std::pair(Outcome::error, "could not run")}) {
    if (const std::size_t count = findings.count(outcome))
      others.push_back(fmt::format("{} {}", count, words));
  }
  if (!others.empty()) text += fmt::format("; {}", fmt::join(others, ", "));
  return text + partial_run_words(findings);
}

std::string partial_run_words(const Findings& findings) {
  std::string text;
  if (findings.shards > 1) text += fmt::format(" (shard {}/{})", findings.shard, findings.shards);
  if (!findings.complete) text += " (interrupted: not every input ran)";
  return text;
}

std::string call_chain(const CallPath& path) {
  const std::vector<std::string>& functions = path.signature.path;
  return functions.empty() ? describe(path.signature.place) : fmt::format("{}", fmt::join(functions, " < "));
}

std::string_view tie_words(Tie tie) {
  if (tie == Tie::build) return "tied to this build: with no line information, a rebuild may change the id";
  if (tie == Tie::line)
    return "tied to this line: the function's start is unknown, so edits above it change the id";
  return {};
}

std::vector<std::string> baseline_remarks(const Bug& bug, const Findings& findings) {
  std::vector<std::string> remarks;
  if (!bug.note.empty())
    remarks.push_back((bug.known ? "note: " : "a retired bug is back; note: ") + bug.note);
  if (!bug.likely_was.empty()) {
    const auto entry = std::ranges::find(findings.absent, bug.likely_was, &AbsentBug::id);
    remarks.push_back("most likely a known bug that an edit moved: " +
                      (entry == findings.absent.end() ? bug.likely_was : absent_words(*entry)));
  }
  std::vector<std::string> new_paths;
  for (const CallPath& path : bug.paths) {
    if (!path.is_new || std::ranges::count(new_paths, path.signature.path_id) != 0) continue;
    new_paths.push_back(path.signature.path_id);
    remarks.push_back(fmt::format("new call path: {} ({})", call_chain(path), path.smallest.input));
  }
  return remarks;
}

std::string absent_words(const AbsentBug& bug) {
  std::string text = bug.id;
  if (!bug.kind.empty()) text += ' ' + bug.kind;
  if (!bug.place.empty()) text += " in " + bug.place;
  return bug.note.empty() ? text : text + " (" + bug.note + ')';
}

const std::string& reproduce_command(const Bug& bug) {
  if (bug.minimized && !bug.minimized->reproduce.empty()) return bug.minimized->reproduce;
  if (bug.specimen && !bug.specimen->reproduce.empty()) return bug.specimen->reproduce;
  return bug.smallest().smallest.reproduce;
}

std::string trigger_text(const Bug& bug) {
  return bug.minimized && bug.explanation ? explanation_text(*bug.explanation, bug.minimized->typed) : "";
}

std::vector<InputList> other_inputs(const Findings& findings, std::size_t limit) {
  std::vector<InputList> lists;
  for (const Outcome outcome : {Outcome::pass, Outcome::flaky, Outcome::error}) {
    const std::size_t count = findings.count(outcome);
    if (count == 0) continue;
    InputList& list = lists.emplace_back(InputList{outcome});
    list.title = outcome == Outcome::flaky
                     ? counted(count, "flaky input")
                     : counted(count, "input") + (outcome == Outcome::pass ? " passed" : " could not run");
    for (const InputResult& result : findings.results) {
      if (result.outcome != outcome || list.lines.size() == limit) continue;
      std::string& line = list.lines.emplace_back(result.input);
      if (outcome == Outcome::flaky) line += ": " + failure_rate(result);
      if (!result.bug.empty()) line += ", bug " + result.bug;
      if (outcome == Outcome::error) line += ": " + result.cause;
    }
    list.omitted = count - list.lines.size();
  }
  return lists;
}

std::string failure_rate(const InputResult& result) {
  return fmt::format("failed {} of {}", result.failures, counted(result.runs, "run"));
}

std::string replayed_bug_words(const Bug& bug, const Findings& findings) {
  const Frame& place = bug.signature().place;
  const char* status = !findings.has_baseline ? "" : bug.known ? "known " : "new ";
  return fmt::format("{}{}bug {}", place == Frame{} ? "" : "at " + describe(place) + ", ", status, bug.id);
}

std::string replay_cause(const InputResult& result) {
  return result.outcome == Outcome::flaky ? failure_rate(result) + ": " + result.cause : result.cause;
}

}  // namespace fzt

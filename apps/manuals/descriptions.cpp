#include <map>

#include "fzt/base/error.h"
#include "generate.h"

namespace fzt::cli {

Description description_of(const std::string& command) {
  const std::map<std::string, Description> descriptions = {
      {"fzt",
       {"fzt works on the inputs that fuzzing your own code leaves behind, whether they come from Go, "
        "libFuzzer, cargo-fuzz or AFL++. Targets are run as they are, with no rebuild.\n"
        "The target follows '--'. Without one, fzt finds it and says which it chose: the Go package above "
        "testdata/fuzz/FuzzX/, what fzt.toml names, the command in an AFL output folder, cargo-fuzz's binary "
        "for fuzz/artifacts/NAME/, or the only fuzz binary in the working directory.\n"
        "Results go to stdout, and progress and messages to stderr. With --json, stdout holds one document "
        "and nothing else. An option means the same in every command that has it.",
        "Done, with nothing to report",
        "Done, and the answer is bad news; each command's page says what that is"}},
      {"minimize",
       {"Shrinks a failing input while it still hits the same bug, and checks the result in a new process. "
        "Length fields and checksums are inferred from the input and repaired, and the arguments of a Go "
        "entry are simplified by type. The result does not depend on the number of jobs.\n"
        "The input is never changed. The result is INPUT.min or, in a Go corpus folder, a file beside the "
        "input under Go's own name for it. After an interrupt it is the best found so far.",
        "The result was written", "The input does not fail"}},
      {"triage",
       {"Runs each input and prints one row for each bug: its id, kind, place, number of inputs and smallest "
        "input. A bug is a kind of failure at a place in your code, with the call paths that reach it "
        "beneath. Its id survives rebuilds and edits elsewhere in the file.\n"
        "Saved crash logs are parsed and need no target. The JSON reports of shards are merged into the "
        "result of one run; a missing or repeated shard is an error.\n"
        "With a baseline, each bug is new or known, and listed bugs that no longer occur are shown. An "
        "output folder gets index.html, report.json, report.sarif, summary.md, and a folder for each bug "
        "with its smallest input, its report and the command to reproduce it.",
        "There is no bug, or the baseline lists them all", "There is a bug that no baseline lists"}},
      {"replay",
       {"Runs every input from a clean state, and carries on past crashes, panics and hangs. Each failure "
        "gets a row, in order of name, with its cause, its place in the code and the engine's own command to "
        "reproduce it. A run in which no input ran is an error.",
        "Every input passes, or hits a bug that the baseline lists", "An input fails"}},
      {"convert",
       {"Writes inputs in another engine's format, under that engine's own file names. The source format is "
        "recognized. With no path, one input is filtered from stdin to stdout. The source is never changed, "
        "and a different file is never overwritten.\n"
        "A layout maps a Go target's typed arguments to one string of bytes and back. An entry with several "
        "arguments needs one.",
        "Every entry was converted", "Some entries could not be converted"}},
      {"show",
       {"Prints the arguments of a typed entry or a hex dump of a raw one. For a corpus it prints a summary.",
        "Every input was read", "Some inputs could not be read"}},
      {"check",
       {"Finds the files that go test would reject or skip, such as raw seeds in a Go corpus folder or "
        "entries of the wrong types, and names the fix for each. Nothing is changed without --fix.",
        "No problem is left", "Some files have problems"}},
      {"migrate",
       {"Rewrites the entries of a Go corpus after the fuzz target's arguments have changed. Without --apply "
        "it only shows the plan.",
        "The plan was shown or carried out", "Some entries could not be migrated"}},
      {"distill",
       {"Picks a small set of inputs that reaches all the coverage of a corpus, and writes it to another "
        "folder. The corpus itself is not changed.",
        "The smaller corpus was written", "Some inputs fail"}},
      {"explain",
       {"Changes each part of a failing input to find which bytes the bug depends on. Each span is fixed, "
        "limited to a range, a length, or free. It works best on a minimized input.",
        "The input was explained", "The input does not fail"}}};
  const auto found = descriptions.find(command);
  if (found == descriptions.end()) throw Error("apps/manuals/descriptions.cpp does not describe " + command);
  return found->second;
}

}  // namespace fzt::cli

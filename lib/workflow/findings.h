#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fzt/base/text.h"
#include "fzt/corpus/value.h"
#include "fzt/reduce/explanation.h"
#include "fzt/report/report.h"
#include "fzt/signature/signature.h"

/// What running a set of inputs finds. `replay` shows it by input, and `triage` by bug.
namespace fzt {

enum class Outcome : std::uint8_t { pass, fail, timeout, flaky, error };
inline constexpr std::array<std::string_view, 5> kOutcomeNames = {"pass", "fail", "timeout", "flaky",
                                                                  "error"};
inline std::string_view outcome_name(Outcome outcome) { return kOutcomeNames[static_cast<int>(outcome)]; }

struct InputResult {
  std::string input;
  std::uint64_t size = 0;
  Outcome outcome = Outcome::pass;
  /// The id of its Bug; empty if it never failed.
  std::string bug;
  /// For a failure, the report's kind and message; for an error, why the input could not run.
  std::string cause;
  /// For a failure, the engine's own command, ready for a shell. Empty for a saved log.
  std::string reproduce;
  unsigned runs = 0;
  unsigned failures = 0;
};

/// An input that stands for many.
struct Example {
  std::string input;
  std::uint64_t size = 0;
  std::string reproduce;
};

/// The crashes that agree in both id and call path.
struct CallPath {
  Signature signature;
  /// Symbolized; that of `smallest`.
  CrashReport report;
  Example smallest;
  /// Sorted.
  std::vector<std::string> inputs;
  /// The baseline knows the bug, but not this way to it.
  bool is_new = false;
};

/// An input's contents, for saving and showing.
struct Specimen {
  /// The file, in its own format.
  Bytes file;
  /// As decoded; a raw input is one []byte.
  Values values;
  bool typed = false;
  /// A command that reproduces the bug from the copy that `triage -o` saves.
  std::string reproduce;
  /// Where that copy is; empty without -o.
  std::string saved_as;
};

struct Bug {
  /// That of paths[0]. Other paths may have other ids, when they are far hits of the same overflow.
  std::string id;
  /// Never empty.
  std::vector<CallPath> paths;
  /// The index of the path with the smallest input.
  std::size_t smallest_path = 0;

  /// From the baseline.
  bool known = false;
  std::string note;
  /// For a new bug, the baseline entry that it most likely is, after an edit moved its line.
  std::string likely_was;

  /// Set by triage with -o or --minimize, where the smallest input can be read.
  std::optional<Specimen> specimen;
  std::optional<Specimen> minimized;
  /// What about `minimized` triggers the bug.
  std::optional<Explanation> explanation;

  const Signature& signature() const { return paths[0].signature; }
  const CallPath& smallest() const { return paths[smallest_path]; }
  /// Sorted, each once.
  std::vector<std::string> inputs() const;
};

/// A baseline entry whose bug did not occur.
struct AbsentBug {
  std::string id;
  std::string kind;
  std::string place;
  std::string note;
};

struct Findings {
  /// Sorted by input.
  std::vector<InputResult> results;
  /// Most inputs first, then by id.
  std::vector<Bug> bugs;
  KeyDetail key = KeyDetail::line;

  bool has_baseline = false;
  std::vector<AbsentBug> absent;

  /// False if the run was interrupted; inputs that were not reached have no result.
  bool complete = true;
  /// This is shard `shard` (from 1) of `shards`.
  unsigned shard = 1;
  unsigned shards = 1;

  std::size_t count(Outcome outcome) const;
  std::size_t new_bugs() const;
  const Bug* find_bug(std::string_view id) const;
};

/// Call paths, joined as they are added: of those that agree in id and path id, only the one with the
/// smallest input keeps its report.
class CallPaths {
 public:
  void add(CallPath path);
  /// In order of id and path id.
  std::vector<CallPath> take();

 private:
  std::map<std::pair<std::string, std::string>, CallPath> paths_;
};

/// Groups call paths into `findings.bugs`, sorts the results and sets each one's `bug`. Paths that agree in
/// id and path id are joined first, so the paths of several runs may simply be concatenated; the answer
/// does not depend on their order.
void group_into_bugs(std::vector<CallPath> paths, Findings& findings);

/// Throws Error if there were inputs and not one of them could be run.
void require_a_run(const Findings& findings);

}  // namespace fzt

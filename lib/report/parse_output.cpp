// Which of the reports in a live run's output to believe.

#include <algorithm>

#include "fzt/agent/protocol.h"
#include "fzt/base/text.h"
#include "fzt/report/mentions_internal.h"
#include "fzt/report/parse.h"

namespace fzt {
namespace {

/// Chooses among the reports of one live run.
class Chooser {
 public:
  Chooser(std::vector<Mention>& found, const RunFacts& facts) : found_(found), facts_(facts) {}

  Mention* choose() {
    if (facts_.sampled) return sampled();
    Mention* fatal = first_marked(Role::fatal);
    // An abort or an exit may be no more than the end of a panic or of a signal handler.
    if (fatal != nullptr && !is_abort(fatal->report) && fatal->report.kind != "exit") return fatal;
    if (Mention* panic = last_panic(fatal)) return panic;
    if (Mention* handled = first_marked(Role::handled); handled != nullptr && facts_.ended_badly)
      return handled;
    if (fatal != nullptr) return fatal;
    if (Mention* recoverable = first_marked(Role::recoverable)) return recoverable;
    if (!facts_.ended_badly || (!facts_.go_test && facts_.exit_code != 66)) return nullptr;
    if (Mention* race = last([](const Mention& s) { return s.role == Role::recoverable && is_go(s); }))
      return race;
    return last([](const Mention& s) { return s.role == Role::test_failure; });
  }

 private:
  using Role = Mention::Role;

  template <class Predicate>
  Mention* last(Predicate wanted) {
    const auto at = std::find_if(found_.rbegin(), found_.rend(), wanted);
    return at == found_.rend() ? nullptr : &*at;
  }

  Mention* first_marked(Role role) {
    const auto at =
        std::ranges::find_if(found_, [&](const Mention& s) { return s.marked && s.role == role; });
    return at == found_.end() ? nullptr : &*at;
  }

  /// Panics carry no mark, so they are believed only of a run that ended as their runtime ends one.
  Mention* last_panic(Mention* abort) {
    const bool signalled = facts_.exit_code < 0 || abort != nullptr;
    Mention* panic = last([&](const Mention& s) {
      if (s.role != Role::panic) return false;
      if (is_go(s)) return facts_.go_runtime && (facts_.exit_code == 2 || signalled);
      return facts_.rust_runtime && (facts_.exit_code == 101 || signalled);
    });
    if (panic == nullptr) return nullptr;
    Mention* unwinding = last([](const Mention& s) { return s.marked && s.role == Role::unwinding; });
    Mention* with_stack = unwinding != nullptr && unwinding->first > panic->first ? unwinding : abort;
    if (with_stack != nullptr) adopt_stack(*panic, *with_stack);
    return panic;
  }

  Mention* sampled() {
    Mention* first = nullptr;
    for (Mention& mention : found_) {
      const bool is_sample = mention.marked
                                 ? mention.role == Role::sample
                                 : facts_.go_runtime && is_go(mention) && mention.report.kind == "timeout";
      if (!is_sample || mention.report.stack.empty()) continue;
      if (first == nullptr) {
        first = &mention;
      } else {
        first->report.samples.push_back(std::move(mention.report.stack));
      }
    }
    return first;
  }

  std::vector<Mention>& found_;
  const RunFacts& facts_;
};

}  // namespace

std::optional<CrashReport> parse_output(std::string_view output, const RunFacts& facts) {
  if (!facts.ended_badly && !contains(output, agent::kFrameMark)) return std::nullopt;
  const std::vector<std::string_view> lines = split_lines(output);
  std::vector<Mention> found = find_reports(lines);
  Mention* chosen = Chooser(found, facts).choose();
  if (chosen == nullptr) return std::nullopt;
  return finished_report(lines, std::move(*chosen));
}

}  // namespace fzt

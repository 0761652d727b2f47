#pragma once

#include <set>
#include <vector>

#include "fzt/workflow/baseline.h"

namespace fzt {

/// Only a run over all the inputs can tell that a bug is gone.
inline bool saw_every_input(const Findings& findings) { return findings.complete && findings.shards == 1; }

/// Which entries of a baseline the bugs of a run are.
class BaselineMatch {
 public:
  struct Link {
    BaselineEntry bug;
    /// The entries that list it, retired ones included.
    std::vector<const BaselineEntry*> listed;
    /// An entry that nothing else accounts for, in the same function.
    const BaselineEntry* moved_from = nullptr;
  };

  BaselineMatch(const Baseline& baseline, const Findings& findings);

  bool occurs(const BaselineEntry& entry) const { return occurring_.contains(&entry); }
  bool moved(const BaselineEntry& entry) const { return moved_.contains(&entry); }

  /// In the order of the bugs.
  std::vector<Link> links;

 private:
  struct Strays {
    std::vector<Link*> bugs;
    std::vector<const BaselineEntry*> entries;
  };

  void pair_moved_bugs(const Baseline& baseline);
  void pair_strays(Strays& strays);

  std::set<const BaselineEntry*> occurring_;
  std::set<const BaselineEntry*> moved_;
};

}  // namespace fzt

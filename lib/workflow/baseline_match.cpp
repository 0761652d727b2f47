#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "fzt/workflow/baseline_match_internal.h"

namespace fzt {
namespace {

BaselineEntry baseline_entry_for(const Bug& bug) {
  const Signature& signature = bug.signature();
  const Frame& place = signature.place;
  constexpr std::size_t longest_name = 1000;
  BaselineEntry entry{.id = bug.id,
                      .kind = printable(signature.kind.substr(0, longest_name)),
                      .function = printable(place.function.substr(0, longest_name)),
                      .file = printable(base_name(place.file).substr(0, longest_name)),
                      .line = place.line,
                      .function_line = place.function_line,
                      .site = signature.site};
  for (const CallPath& path : bug.paths) {
    entry.paths.push_back({path.signature.id, path.signature.path_id, path.signature.evidence});
  }
  return entry;
}

Evidence best_evidence(const BaselineEntry& entry) {
  return entry.paths.empty() ? Evidence::firm
                             : std::ranges::min(entry.paths, {}, &Sighting::evidence).evidence;
}

bool entry_lists(const BaselineEntry& entry, const BaselineEntry& bug) {
  const auto listed = [&](const Sighting& seen) {
    return seen.id == entry.id || std::ranges::count(entry.paths, seen.id, &Sighting::id) != 0;
  };
  if (std::ranges::any_of(bug.paths, listed)) return true;
  if (entry.site != bug.site) return false;
  if (best_evidence(bug) == Evidence::wild) return true;
  // A firm report of another object is another bug, unless the entry never knew its object.
  if (best_evidence(bug) == Evidence::firm && best_evidence(entry) != Evidence::wild) return false;
  const auto signature = [&](const Sighting& path) {
    return Signature{.id = path.id, .site = bug.site, .path_id = path.path_id, .evidence = path.evidence};
  };
  for (const Sighting& known : entry.paths) {
    for (const Sighting& seen : bug.paths) {
      if (same_bug(signature(known), signature(seen))) return true;
    }
  }
  return false;
}

/// Counted from the function's start where both know it, so that edits elsewhere do not matter.
std::int64_t lines_between(const BaselineEntry& a, const BaselineEntry& b) {
  const bool relative = a.function_line != 0 && b.function_line != 0;
  const auto line = [&](const BaselineEntry& entry) {
    return std::int64_t{entry.line} - (relative ? entry.function_line : 0);
  };
  return std::abs(line(a) - line(b));
}

}  // namespace

BaselineMatch::BaselineMatch(const Baseline& baseline, const Findings& findings) {
  const bool comparable = baseline.fits(findings.key);
  for (const Bug& bug : findings.bugs) {
    Link& link = links.emplace_back(Link{baseline_entry_for(bug)});
    for (const BaselineEntry& entry : baseline.entries) {
      if (!comparable || !entry_lists(entry, link.bug)) continue;
      link.listed.push_back(&entry);
      occurring_.insert(&entry);
    }
  }
  if (saw_every_input(findings)) pair_moved_bugs(baseline);
}

void BaselineMatch::pair_moved_bugs(const Baseline& baseline) {
  std::map<std::tuple<std::string, std::string, std::string>, Strays> functions;
  const auto strays_at = [&](const BaselineEntry& at) -> Strays& {
    return functions[{at.kind, at.function, at.file}];
  };
  for (Link& link : links) {
    const bool placed = !link.bug.function.empty() || !link.bug.file.empty();
    if (link.listed.empty() && placed) strays_at(link.bug).bugs.push_back(&link);
  }
  for (const BaselineEntry& entry : baseline.entries) {
    if (!entry.retired && !occurs(entry)) strays_at(entry).entries.push_back(&entry);
  }
  for (auto& [function, strays] : functions) pair_strays(strays);
}

/// An edit shifts lines but keeps their order, so equal numbers pair off in order. Otherwise, nearest first.
void BaselineMatch::pair_strays(Strays& strays) {
  std::ranges::stable_sort(strays.bugs, {}, [](const Link* link) { return link->bug.line; });
  std::ranges::stable_sort(strays.entries, {}, &BaselineEntry::line);
  const bool in_order = strays.bugs.size() == strays.entries.size();
  std::vector<std::tuple<std::int64_t, std::size_t, std::size_t>> pairs;
  for (std::size_t b = 0; b < strays.bugs.size(); ++b) {
    for (std::size_t e = 0; e < strays.entries.size(); ++e) {
      if (!in_order || b == e)
        pairs.emplace_back(lines_between(strays.bugs[b]->bug, *strays.entries[e]), b, e);
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [distance, b, e] : pairs) {
    if (strays.bugs[b]->moved_from == nullptr && moved_.insert(strays.entries[e]).second) {
      strays.bugs[b]->moved_from = strays.entries[e];
    }
  }
}

}  // namespace fzt

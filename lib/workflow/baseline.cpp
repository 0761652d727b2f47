#include "fzt/workflow/baseline.h"

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <set>
#include <tuple>

#include "fzt/base/file.h"
#include "fzt/workflow/enum_names_internal.h"

namespace fzt {
namespace {

/// Only a run over all the inputs can tell that a bug is gone.
bool saw_every_input(const Findings& findings) { return findings.complete && findings.shards == 1; }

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

  BaselineMatch(const Baseline& baseline, const Findings& findings) {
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

  bool occurs(const BaselineEntry& entry) const { return occurring_.contains(&entry); }
  bool moved(const BaselineEntry& entry) const { return moved_.contains(&entry); }

  /// In the order of the bugs.
  std::vector<Link> links;

 private:
  struct Strays {
    std::vector<Link*> bugs;
    std::vector<const BaselineEntry*> entries;
  };

  void pair_moved_bugs(const Baseline& baseline) {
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

  /// An edit shifts lines but keeps their order, so equal numbers pair off in order. Otherwise, nearest
  /// first.
  void pair_strays(Strays& strays) {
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

  std::set<const BaselineEntry*> occurring_;
  std::set<const BaselineEntry*> moved_;
};

std::string joined_notes(const std::vector<const BaselineEntry*>& entries) {
  std::string notes;
  for (const BaselineEntry* entry : entries) {
    if (entry->note.empty() || contains("; " + notes + "; ", "; " + entry->note + "; ")) continue;
    notes += (notes.empty() ? "" : "; ") + entry->note;
  }
  return notes;
}

bool is_new_path(const CallPath& path, const std::vector<const BaselineEntry*>& entries) {
  // An entry that was written by hand lists no paths, and stands for all of them.
  return std::ranges::none_of(entries, [&](const BaselineEntry* entry) {
    return entry->paths.empty() ||
           std::ranges::count(entry->paths, path.signature.path_id, &Sighting::path_id) != 0;
  });
}

/// One sighting for each call path, with the best evidence there has been.
void tidy_sightings(std::vector<Sighting>& paths) {
  std::ranges::sort(paths);
  const auto same = [](const Sighting& a, const Sighting& b) {
    return a.id == b.id && a.path_id == b.path_id;
  };
  paths.erase(std::unique(paths.begin(), paths.end(), same), paths.end());
}

BaselineEntry updated_entry(const BaselineMatch::Link& link) {
  BaselineEntry entry = link.bug;
  entry.note = link.moved_from != nullptr ? link.moved_from->note : joined_notes(link.listed);
  // A path that this run did not take stays known.
  for (const BaselineEntry* old : link.listed) {
    entry.paths.insert(entry.paths.end(), old->paths.begin(), old->paths.end());
  }
  tidy_sightings(entry.paths);
  return entry;
}

}  // namespace

bool Baseline::fits(KeyDetail run_key) const {
  return entries.empty() || (signature_version == kSignatureVersion && key == run_key);
}

void Baseline::require_fit(KeyDetail run_key) const {
  if (fits(run_key)) return;
  constexpr std::string_view update = "triage all the inputs with --update-baseline, which keeps the notes";
  if (signature_version != kSignatureVersion) {
    throw Error(fmt::format("{}: its ids are of signature version {}, and this fzt makes version {}; {}",
                            name, signature_version, kSignatureVersion, update));
  }
  throw Error(fmt::format("{0}: its ids were made with --key={1}, not --key={2}; pass --key={1}, or {3}",
                          name, enum_name(key), enum_name(run_key), update));
}

void apply_baseline(const Baseline& baseline, Findings& findings) {
  baseline.require_fit(findings.key);
  const BaselineMatch match(baseline, findings);
  findings.has_baseline = true;
  for (std::size_t i = 0; i < findings.bugs.size(); ++i) {
    const BaselineMatch::Link& link = match.links[i];
    Bug& bug = findings.bugs[i];
    bug.known = std::ranges::count(link.listed, false, &BaselineEntry::retired) != 0;
    bug.note = joined_notes(link.listed);
    bug.likely_was = link.moved_from != nullptr ? link.moved_from->id : "";
    for (CallPath& path : bug.paths) path.is_new = bug.known && is_new_path(path, link.listed);
  }
  findings.absent.clear();
  for (const BaselineEntry& entry : baseline.entries) {
    if (!saw_every_input(findings) || entry.retired || match.occurs(entry)) continue;
    const Frame place{.function = entry.function, .file = entry.file, .line = entry.line};
    findings.absent.push_back({entry.id, entry.kind, place == Frame{} ? "" : describe(place), entry.note});
  }
}

Baseline updated_baseline(const Baseline& old, const Findings& findings) {
  if (!saw_every_input(findings)) old.require_fit(findings.key);
  const BaselineMatch match(old, findings);
  Baseline updated{.name = old.name, .key = findings.key};
  for (const BaselineMatch::Link& link : match.links) updated.entries.push_back(updated_entry(link));
  for (const BaselineEntry& entry : old.entries) {
    if (match.occurs(entry) || match.moved(entry)) continue;
    if (saw_every_input(findings) && entry.note.empty()) continue;
    updated.entries.push_back(entry);
    updated.entries.back().retired |= saw_every_input(findings);
  }
  std::ranges::stable_sort(updated.entries, {}, [](const BaselineEntry& entry) {
    return std::tie(entry.retired, entry.file, entry.function, entry.line, entry.id);
  });
  return updated;
}

void write_baseline(const std::string& path, const Baseline& old, const Findings& findings) {
  write_file(path, format_baseline(updated_baseline(old, findings)));
}

}  // namespace fzt

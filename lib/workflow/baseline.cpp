#include "fzt/workflow/baseline.h"

#include <fmt/core.h>

#include <tuple>

#include "fzt/base/file.h"
#include "fzt/workflow/baseline_match_internal.h"
#include "fzt/workflow/enum_names_internal.h"

namespace fzt {
namespace {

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

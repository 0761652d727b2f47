#include "fzt/workflow/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "fzt/base/error.h"

namespace fzt {
namespace {

auto example_order(const CallPath& path) { return std::tie(path.smallest.size, path.smallest.input); }

void sort_unique(std::vector<std::string>& words) {
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
}

/// The bug that `crash` belongs to, among those already found at its site.
Bug* owner_of(const Signature& crash, std::vector<Bug>& at_site) {
  for (Bug& bug : at_site) {
    if (bug.id == crash.id && crash.evidence != Evidence::wild) return &bug;
  }
  for (Bug& bug : at_site) {
    const auto same = [&](const CallPath& path) { return same_bug(path.signature, crash); };
    if (std::ranges::any_of(bug.paths, same)) return &bug;
  }
  // A wild access says nothing that could set it apart from the site's only bug.
  return crash.evidence == Evidence::wild && at_site.size() == 1 ? at_site.data() : nullptr;
}

}  // namespace

std::vector<std::string> Bug::inputs() const {
  std::vector<std::string> all;
  for (const CallPath& path : paths) all.insert(all.end(), path.inputs.begin(), path.inputs.end());
  sort_unique(all);
  return all;
}

std::size_t Findings::count(Outcome outcome) const {
  return std::ranges::count(results, outcome, &InputResult::outcome);
}

std::size_t Findings::new_bugs() const { return std::ranges::count(bugs, false, &Bug::known); }

const Bug* Findings::find_bug(std::string_view id) const {
  const auto found = std::ranges::find(bugs, id, &Bug::id);
  return found == bugs.end() ? nullptr : &*found;
}

void CallPaths::add(CallPath path) {
  const auto [place, fresh] = paths_.try_emplace({path.signature.id, path.signature.path_id});
  CallPath& kept = place->second;
  if (fresh || example_order(path) < example_order(kept)) {
    std::swap(kept, path);
    if (fresh) return;
    kept.inputs.swap(path.inputs);
  }
  std::ranges::move(path.inputs, std::back_inserter(kept.inputs));
  kept.signature.evidence = std::min(kept.signature.evidence, path.signature.evidence);
}

std::vector<CallPath> CallPaths::take() {
  std::vector<CallPath> all;
  for (auto& [key, path] : std::exchange(paths_, {})) sort_unique(all.emplace_back(std::move(path)).inputs);
  return all;
}

void group_into_bugs(std::vector<CallPath> paths, Findings& findings) {
  CallPaths joined;
  for (CallPath& path : paths) joined.add(std::move(path));
  paths = joined.take();
  // The best evidence founds a bug, and weaker evidence joins it.
  std::ranges::stable_sort(paths, {}, [](const CallPath& path) {
    return std::pair(path.signature.evidence, -static_cast<std::int64_t>(path.inputs.size()));
  });
  std::map<std::string, std::vector<Bug>> sites;
  for (CallPath& path : paths) {
    std::vector<Bug>& at_site = sites[path.signature.site];
    Bug* bug = owner_of(path.signature, at_site);
    if (bug == nullptr) bug = &at_site.emplace_back(Bug{.id = path.signature.id});
    bug->paths.push_back(std::move(path));
  }

  std::ranges::stable_sort(findings.results, {}, &InputResult::input);
  std::multimap<std::pair<std::int64_t, std::string>, Bug> ordered;
  for (auto& [site, bugs] : sites) {
    for (Bug& bug : bugs) {
      bug.smallest_path = std::ranges::min_element(bug.paths, {}, example_order) - bug.paths.begin();
      const std::vector<std::string> inputs = bug.inputs();
      for (const std::string& input : inputs) {
        const auto result = std::ranges::lower_bound(findings.results, input, {}, &InputResult::input);
        if (result != findings.results.end() && result->input == input) result->bug = bug.id;
      }
      auto rank = std::pair(-static_cast<std::int64_t>(inputs.size()), bug.id);
      ordered.emplace(std::move(rank), std::move(bug));
    }
  }
  findings.bugs.clear();
  for (auto& [rank, bug] : ordered) findings.bugs.push_back(std::move(bug));
}

void require_a_run(const Findings& findings) {
  if (findings.results.empty() || findings.count(Outcome::error) < findings.results.size()) return;
  throw Error(fmt::format("no input ran: {}: {}", findings.results[0].input, findings.results[0].cause));
}

}  // namespace fzt

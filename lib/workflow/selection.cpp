#include "fzt/workflow/selection.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "fzt/base/file.h"
#include "fzt/base/hash.h"
#include "fzt/base/parallel.h"
#include "fzt/exec/go_package.h"
#include "fzt/formats/formats.h"

namespace fzt {

std::map<TargetChoice, std::vector<Input>> by_target(std::vector<Input> inputs, const RunOptions& options) {
  TargetFinder finder(options);
  std::map<TargetChoice, std::vector<Input>> groups;
  for (Input& input : inputs) groups[finder.choose(input.path)].push_back(std::move(input));
  return groups;
}

std::set<TargetChoice> expand_go_packages(std::vector<std::string>& paths, const RunOptions& options) {
  std::set<TargetChoice> targets;
  std::vector<std::string> expanded;
  TargetFinder finder(options);
  for (const std::string& path : paths) {
    const std::vector<std::string> names = go_fuzz_names(path);
    if (names.empty()) expanded.push_back(path);
    for (const std::string& name : names) {
      if (!options.fuzz.empty() && name != options.fuzz) continue;
      const std::string corpus = (fs::path(path) / "testdata/fuzz" / name).lexically_normal();
      if (fs::exists(corpus)) expanded.push_back(corpus);
      targets.insert(finder.choose(corpus + '/'));
    }
  }
  paths = std::move(expanded);
  return targets;
}

Shard parse_shard(std::string_view text) {
  Shard shard;
  if (!RE2::FullMatch(text, R"((\d+)/(\d+))", &shard.index, &shard.count) || shard.index < 1 ||
      shard.index > shard.count) {
    throw Error(fmt::format("'{}' is not a shard; write I/N, with I from 1 to N", text));
  }
  return shard;
}

void keep_shard(std::vector<Input>& inputs, Shard shard, unsigned jobs) {
  if (shard.count == 1) return;
  std::vector<std::uint64_t> hashes(inputs.size());
  parallel_for(inputs.size(), jobs, [&](std::size_t i, unsigned) {
    try {
      hashes[i] = hash64(read_input(inputs[i]));
    } catch (const Error&) {
      hashes[i] = 0;  // The first shard reports it.
    }
  });
  std::vector<Input> kept;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (hashes[i] % shard.count == shard.index - 1) kept.push_back(std::move(inputs[i]));
  }
  inputs = std::move(kept);
}

std::vector<Input> gather_inputs(const std::vector<std::string>& paths, bool findings_only,
                                 const RunOptions& options, const Monitor& monitor) {
  Listing listing =
      list_inputs(paths, {findings_only, options.from.empty() ? nullptr : &find_format(options.from)});
  for (const Skipped& skipped : listing.skipped)
    monitor.note(fmt::format("passed over {}: {}", skipped.path, skipped.reason));
  return std::move(listing.inputs);
}

}  // namespace fzt

#include "fzt/workflow/selection.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "fzt/base/file.h"
#include "fzt/base/hash.h"
#include "fzt/base/parallel.h"
#include "fzt/formats/formats.h"

namespace fzt {

std::map<TargetChoice, std::vector<Input>> by_target(std::vector<Input> inputs, const RunOptions& options) {
  TargetFinder finder(options);
  std::map<TargetChoice, std::vector<Input>> groups;
  for (Input& input : inputs) groups[finder.choose(input.path)].push_back(std::move(input));
  return groups;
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
  Listing listing = list_inputs(paths, {findings_only, options.input_format()});
  for (const Skipped& skipped : listing.skipped)
    monitor.note(fmt::format("passed over {}: {}", skipped.path, skipped.reason));
  return std::move(listing.inputs);
}

Error nothing_ran(const std::vector<std::string>& paths, std::string_view what) {
  return Error(fmt::format("{}: no {}, so nothing ran", fmt::join(paths, ", "), what));
}

Input single_input(const std::string& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored))
    throw Error(path + ": is a folder; name one input, or use `fzt triage --minimize`");
  // A file is taken as it is, even a zip: it may be what crashes a zip reader.
  if (fs::exists(path, ignored)) return file_input(path);
  return list_inputs({path}).inputs.at(0);
}

void drop_own_output(std::vector<Input>& inputs, const std::vector<std::string>& paths,
                     const std::string& output) {
  if (output.empty() || !fs::exists(output)) return;
  if (std::ranges::any_of(paths, [&](const std::string& path) { return is_within(path, output); })) return;
  for (const std::string& path : paths) {
    if (!is_within(output, path)) continue;
    const std::string spelled = as_folder(path) + fs::relative(output, path).string();
    std::erase_if(inputs, [&](const Input& input) {
      return input.path == spelled || input.path.starts_with(spelled + '/');
    });
  }
}

}  // namespace fzt

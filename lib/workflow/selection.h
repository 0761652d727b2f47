#pragma once

#include <map>
#include <set>
#include <vector>

#include "fzt/corpus/input.h"
#include "fzt/workflow/target_choice.h"

/// Which inputs a command takes, and which target each goes to.
namespace fzt {

/// The inputs by the target that each is for. Throws Error if one has none.
std::map<TargetChoice, std::vector<Input>> by_target(std::vector<Input> inputs, const RunOptions& options);

/// Which inputs a run takes: those whose contents hash to `index` (from 1) of `count`.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};
/// Parses "I/N". Throws Error.
Shard parse_shard(std::string_view text);
void keep_shard(std::vector<Input>& inputs, Shard shard, unsigned jobs);

/// The error for `paths` that lead to none of `what`.
Error nothing_ran(const std::vector<std::string>& paths, std::string_view what = "inputs");

/// The one input that `path` names. Throws Error for a folder or an archive.
Input single_input(const std::string& path);

/// Lists the inputs, and tells of what was passed over.
std::vector<Input> gather_inputs(const std::vector<std::string>& paths, bool findings_only,
                                 const RunOptions& options, const Monitor& monitor);

/// What an earlier run wrote into `output`, inside one of the folders in `paths`, is not more inputs, unless
/// it is named too.
void drop_own_output(std::vector<Input>& inputs, const std::vector<std::string>& paths,
                     const std::string& output);

}  // namespace fzt

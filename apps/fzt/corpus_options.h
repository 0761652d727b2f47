#pragma once

#include <algorithm>

#include "run_options.h"

namespace fzt::cli {

/// Adds only the named ones of the options that running commands have, so that each means the same
/// everywhere.
inline void add_some_run_options(CLI::App& command, RunOptions& options,
                                 const std::vector<std::string>& names) {
  const std::size_t own = command.get_options().size();
  add_run_options(command, options);
  const std::vector<CLI::Option*> all = command.get_options();
  for (std::size_t i = own; i < all.size(); ++i) {
    if (std::ranges::count(names, all[i]->get_name()) == 0) command.remove_option(all[i]);
  }
}

inline void add_go_cache_flag(CLI::App& command, bool& go_cache) {
  command.add_flag("--go-cache", go_cache, "Take the corpus that go test -fuzz generated too");
}

}  // namespace fzt::cli

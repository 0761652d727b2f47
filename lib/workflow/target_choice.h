#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "fzt/workflow/run_options.h"

namespace fzt {

/// Which target an input is for.
struct TargetChoice {
  /// Empty for a Go package that is yet to be built.
  std::vector<std::string> argv;
  /// For Go: the package's folder and the fuzz target, where they are known.
  std::string package;
  std::string fuzz;
  /// How it was found; empty if the user named it.
  std::string source;

  auto operator<=>(const TargetChoice&) const = default;
};

/// Finds the target for each input, looking at each folder once.
class TargetFinder {
 public:
  explicit TargetFinder(const RunOptions& options) : options_(options) {}

  /// Throws Error, with the command line to type, if there is none or there are several.
  const TargetChoice& choose(const std::string& input_path);

 private:
  TargetChoice find(const std::string& folder) const;

  const RunOptions& options_;
  std::map<std::string, TargetChoice> by_folder_;
};

/// Builds or inspects it, and says which it is if fzt chose. Throws Error.
Target load_target(const TargetChoice& choice, const Monitor& monitor, bool coverage = false);

}  // namespace fzt

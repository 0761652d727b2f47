#pragma once

#include <atomic>
#include <map>
#include <string>
#include <vector>

#include "fzt/base/bytes.h"

namespace fzt {

using Environment = std::map<std::string, std::string>;

/// Empty if it is not set.
std::string environment_value(const char* name);
/// This process's environment with `changes` applied, as NAME=VALUE strings.
std::vector<std::string> environment_with(const Environment& changes);

/// A null-terminated array for exec, pointing into `strings`.
std::vector<char*> c_strings(const std::vector<std::string>& strings);

struct CommandOptions {
  std::string folder;
  Environment environment;
  Bytes input;
  /// If a signal handler sets this, the tool is interrupted too.
  const std::atomic<bool>* stop = nullptr;
};

struct CommandResult {
  /// The exit code, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;
  long peak_kilobytes = 0;
};

/// Runs a trusted tool, such as a compiler, to its end, with no shell. Targets go through a Runner instead.
/// Throws Error if it cannot start.
CommandResult run_command(const std::vector<std::string>& argv, const CommandOptions& options = {});

}  // namespace fzt

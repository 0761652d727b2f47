#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fzt/corpus/value.h"
#include "fzt/exec/target.h"

namespace fzt {

/// A fuzz target in a Go package.
struct GoFuzz {
  std::string package_folder;
  std::string name;

  /// PACKAGE/testdata/fuzz/NAME, which may not exist.
  std::string corpus_folder() const;
};

/// The fuzz target whose corpus folder `path` is or lies in: PACKAGE/testdata/fuzz/NAME. It need not exist.
std::optional<GoFuzz> go_fuzz_of(const std::string& path);

/// Whether a folder holds Go tests.
bool is_go_package(const std::string& folder);
/// The fuzz targets that its test files declare, sorted.
std::vector<std::string> go_fuzz_names(const std::string& package_folder);
/// Those of a test binary.
std::vector<std::string> go_fuzz_names(const Target& test_binary);

/// `wanted`, or if that is empty the only one of `names`, which are those of `where`. Throws Error otherwise.
std::string choose_go_fuzz(const std::vector<std::string>& names, const std::string& wanted,
                           const std::string& where);

/// Builds the package's test binary, in the user's cache folder, with the `go` in PATH. With `coverage` it
/// is instrumented as for fuzzing. Throws Error with the compiler's message.
Target build_go_target(const GoFuzz& fuzz, const Monitor& monitor = {}, bool coverage = false);

/// The arguments that the fuzz target takes, as Go itself reports them. Throws Error.
Types go_argument_types(const Target& target, const Monitor& monitor = {});

/// Where `go test -fuzz` keeps the corpus that it generated; it may not exist.
std::string go_cache_folder(const GoFuzz& fuzz);

}  // namespace fzt

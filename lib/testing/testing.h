#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "fzt/base/command.h"
#include "fzt/base/file.h"

/// What the tests share. A missing tool throws, and so fails the test.
namespace fzt::test {

using Words = std::vector<std::string>;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// A path in the checkout, and one in the build folder.
std::string source_path(const std::string& relative);
std::string build_path(const std::string& relative);

/// Runs the fzt program.
CommandResult fzt(const Words& arguments, const CommandOptions& options = {});
/// Runs a tool and returns its stdout; throws with its stderr unless it exits 0.
std::string must_run(const Words& argv, const CommandOptions& options = {});

/// Writes a file, making its folder, and returns its path.
std::string put(const std::string& path, ByteView bytes);
/// The sorted names in a folder.
Words names_in(const std::string& folder);

enum class Build {
  libfuzzer,  ///< clang, libFuzzer, ASan
  afl,        ///< afl-clang-fast, its libFuzzer driver, ASan
  asan,       ///< gcc, ASan, and a main that reads a file or stdin
  plain,      ///< the same with no sanitizer
};

/// Runs `command` with `-o OUTPUT` added, unless the same command on the same sources already made OUTPUT.
std::string compile(const Words& command);
/// Builds the harness testdata/targets/SOURCE (C or C++) and returns the binary's path.
std::string target(const std::string& source, Build build, const Words& flags = {});

/// Debian's Go and the current release. Each is the path of a `go` program.
std::string debian_go();
std::string current_go();
/// Copies the Go package testdata/NAME into `folder` and returns the copy's path.
std::string copy_go_package(const std::string& name, const TempFolder& folder);

}  // namespace fzt::test

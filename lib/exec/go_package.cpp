// What the files of a Go package say.
#include "fzt/exec/go_package.h"

#include <dirent.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "fzt/base/file.h"

namespace fzt {
namespace {

/// The folder may well be a large corpus, so nothing is done for a name that does not match.
std::vector<fs::path> go_test_files(const std::string& folder) {
  std::vector<fs::path> files;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  std::error_code ignored;
  while (const dirent* entry = stream ? readdir(stream.get()) : nullptr) {
    if (!std::string_view(entry->d_name).ends_with("_test.go")) continue;
    if (fs::path file = fs::path(folder) / entry->d_name; fs::is_regular_file(file, ignored))
      files.push_back(std::move(file));
  }
  return files;
}

}  // namespace

std::string GoFuzz::corpus_folder() const {
  return (fs::path(package_folder) / "testdata/fuzz" / name).lexically_normal();
}

std::optional<GoFuzz> go_fuzz_of(const std::string& path) {
  for (fs::path at = fs::absolute(path).lexically_normal(); at.has_relative_path(); at = at.parent_path()) {
    const fs::path fuzz = at.parent_path();
    if (at.has_filename() && fuzz.filename() == "fuzz" && fuzz.parent_path().filename() == "testdata") {
      return GoFuzz{fuzz.parent_path().parent_path().lexically_proximate(fs::current_path()), at.filename()};
    }
  }
  return std::nullopt;
}

bool is_go_package(const std::string& folder) { return !go_test_files(folder).empty(); }

std::vector<std::string> go_fuzz_names(const std::string& package_folder) {
  static const RE2 declaration(R"((?m)^func\s+(Fuzz[^\s(]*)\s*\(\s*\w+\s+\*(?:\w+\.)?F\s*\))", RE2::Latin1);
  std::vector<std::string> names;
  for (const fs::path& file : go_test_files(package_folder)) {
    const Bytes source = read_file(file);
    re2::StringPiece rest(source);
    for (std::string name; RE2::FindAndConsume(&rest, declaration, &name);) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::string choose_go_fuzz(const std::vector<std::string>& names, const std::string& wanted,
                           const std::string& where) {
  if (names.empty()) throw Error(where + ": no Go fuzz target is declared here; name a test binary after --");
  if (wanted.empty() && names.size() == 1) return names[0];
  if (wanted.empty())
    throw Error(fmt::format("{}: choose a fuzz target with --fuzz: {}", where, fmt::join(names, ", ")));
  if (std::ranges::count(names, wanted) == 0)
    throw Error(fmt::format("{}: the package has no {}; it has {}", where, wanted, fmt::join(names, ", ")));
  return wanted;
}

}  // namespace fzt

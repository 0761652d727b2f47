#include <map>

#include "fzt/base/text.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

/// A module may include itself and the modules of lower layers.
const std::map<std::string, int, std::less<>> kLayers = {
    {"base", 0},   {"agent", 1},     {"corpus", 1},    {"formats", 2}, {"reduce", 2},
    {"report", 2}, {"symbolize", 3}, {"signature", 4}, {"exec", 4},    {"workflow", 5},
    {"output", 6}, {"apps", 7},      {"testing", 8}};

/// What is wrong with one file's includes. `path` is relative to the checkout.
Words include_faults(const std::string& path, std::string_view text) {
  const std::vector<std::string_view> folders = split(path, '/');
  const std::string_view module = folders[folders[0] == "lib" ? 1 : 0];
  const bool is_public = path.ends_with(".h") && !path.ends_with("_internal.h") && module != "apps" &&
                         module != "testing" && module != "agent";
  if (!kLayers.contains(module)) return {path + ": its module has no layer"};
  Words faults;
  for (const std::string_view line : split_lines(text)) {
    if (!line.starts_with("#include ")) continue;
    const std::string_view header = line.substr(10, line.find_first_of("\">", 10) - 10);
    const auto fault = [&](const char* what) { faults.push_back(path + ": " + std::string(header) + what); };
    if (header.starts_with("fzt/")) {
      const auto other = kLayers.find(split(header, '/')[1]);
      if (other == kLayers.end() ||
          (other->first != module && other->second >= kLayers.find(module)->second)) {
        fault(" is not of a lower layer");
      } else if (is_public && (header.ends_with("_internal.h") || other->first == "agent")) {
        fault(" is not installed");
      }
    } else if (line[9] == '"' && module != "apps" && contains(header, "/")) {
      fault(" should start with fzt/");
    } else if (is_public && contains(header, ".") && !header.starts_with("sys/") && header != "unistd.h") {
      fault(" is a third party's");
    }
  }
  return faults;
}

TEST(Includes, PointOneWayAndKeepThirdPartiesOutOfPublicHeaders) {
  std::size_t files = 0;
  for (const char* folder : {"apps", "formats", "lib"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source_path(folder))) {
      const std::string path = entry.path().lexically_relative(source_path(""));
      if (contains(path, "_test.") || path.ends_with("_fuzz.cpp")) continue;
      if (!path.ends_with(".cpp") && !path.ends_with(".h")) continue;
      EXPECT_THAT(include_faults(path, read_file(entry.path())), testing::IsEmpty());
      ++files;
    }
  }
  EXPECT_GT(files, 50);
}

TEST(Includes, EachKindOfFaultIsFound) {
  EXPECT_THAT(
      include_faults("lib/corpus/a.h",
                     "#include <string>\n#include \"fzt/base/text.h\"\n#include \"fzt/formats/go/go_v1.h\"\n"
                     "#include \"fzt/corpus/b_internal.h\"\n#include \"../exec/c.h\"\n#include <zip.h>\n"),
      ElementsAre(HasSubstr("lower layer"), HasSubstr("not installed"), HasSubstr("start with fzt/"),
                  HasSubstr("third party")));
}

}  // namespace
}  // namespace fzt::test

#include "fzt/base/file.h"

#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

TEST(WriteFile, KeepsThePermissionsOfTheFileItReplaces) {
  const TempFolder work;
  const std::string path = put(work / "known.toml", "old");
  for (const fs::perms mode : {fs::perms(0600), fs::perms(0775)}) {
    fs::permissions(path, mode);
    write_file(path, "new");
    EXPECT_EQ(fs::status(path).permissions(), mode);
  }
  EXPECT_EQ(read_file(path), "new");
}

}  // namespace

}  // namespace fzt::test

#include "fzt/report/parse.h"

#include <random>

#include "fzt/base/text.h"
#include "fzt/report/names.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

TEST(Names, DropWhatDiffersBetweenBuilds) {
  const std::pair<const char*, const char*> cases[] = {
      {"parse.part.0", "parse"},
      {"read(char const*, int) [clone .cold]", "read"},
      {"int (anonymous namespace)::Box<std::pair<int, char> >::get() const", "Box::get"},
      {"std::vector<int> const& ns::pick<int>(int (*)(int))", "ns::pick"},
      {"ns::name[abi:cxx11](int)", "ns::name"},
      {"bool ns::operator< <int>(A, A)", "ns::operator<"},
      {"Table::operator[](unsigned long) const", "Table::operator[]"},
      {"Flag::operator bool() const", "Flag::operator bool"},
      {"operator new[](unsigned long)", "operator new[]"},
      {"visit(bool)::$_12::operator()(int) const", "visit::{lambda}"},
      {"A::run() const::{lambda(int)#2}::operator()(int) const", "A::run::{lambda}"},
      {"auto f()::'lambda0'(auto)::operator()<int>(auto) const", "f::{lambda}"},
      {"app::parse::h0123456789abcdef", "app::parse"},
      {"_$LT$app..Table$u20$as$u20$core..ops..Index$LT$usize$GT$$GT$::index::h0123456789abcdef",
       "app::Table::index"},
  };
  for (const auto& [name, plain] : cases) EXPECT_EQ(plain_function_name(name), plain) << name;
  EXPECT_EQ(plain_go_name("example.com/a/b.(*T[go.shape.[]x/y.Z]).F"), "b.(*T).F");
}

/// A use after free, as ASan reports it for a target in a folder with an awkward name.
std::string awkward_log(const TempFolder& work, const char* options) {
  const std::string folder = work / "my dir (2)";
  if (!fs::exists(folder)) {
    put(folder + "/t.c",
        "#include <stdlib.h>\nint main(void) {\n  char *p = malloc(4);\n  free(p);\n  return *p;\n}\n");
    must_run({"clang", "-g", "-fsanitize=address", folder + "/t.c", "-o", folder + "/t"});
  }
  return run_command({folder + "/t"}, {.environment = {{"ASAN_OPTIONS", options}}}).err;
}

TEST(ParseLog, ReadsPathsWithSpacesAndParentheses) {
  const TempFolder work;
  const std::vector<CrashReport> reports =
      parse_log(awkward_log(work, "symbolize=1") + awkward_log(work, "symbolize=0"));
  ASSERT_EQ(reports.size(), 2U);
  EXPECT_EQ(reports[0].kind, "heap-use-after-free");
  EXPECT_EQ(reports[0].message, "READ of size 1");
  EXPECT_EQ(describe(reports[0].stack.at(0), true), "main " + work / "my dir (2)/t.c:5");
  EXPECT_EQ(describe(reports[0].freed.at(1)), "main t.c:4");
  EXPECT_EQ(describe(reports[0].allocated.at(1)), "main t.c:3");
  EXPECT_EQ(reports[1].stack.at(0).module, work / "my dir (2)/t");
  EXPECT_EQ(reports[1].stack.at(0).build_id.size(), 40U);
}

TEST(ParseLog, IsTheSameHoweverItsLinesEnd) {
  const TempFolder work;
  const std::string log = awkward_log(work, "symbolize=1");
  for (const char* ending : {"\r\n", "\r", "  \n", "\xc2\xa0\n", "\n\n"}) {
    std::string saved;
    for (const std::string_view line : split_lines(log)) saved.append(line).append(ending);
    EXPECT_EQ(parse_log(saved).at(0).text, parse_log(log).at(0).text);
  }
}

TEST(ParseLog, GetsPastARaceHeaderThatIsAlsoItsClosingRule) {
  EXPECT_EQ(parse_log("WARNING: DATA RACE==========\n").size(), 1U);
}

TEST(ParseOutput, NeverBelievesAnUnmarkedReportHoweverItIsCut) {
  const TempFolder work;
  const std::string log = awkward_log(work, "symbolize=0");
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    const std::string text = log.substr(0, random() % log.size()) + log.substr(random() % log.size());
    EXPECT_FALSE(parse_output(text, {.ended_badly = true, .exit_code = 1}));
    EXPECT_LE(parse_log(text).size(), 2U);
  }
}

}  // namespace
}  // namespace fzt::test

#include "fzt/base/text.h"
#include "fzt/base/version.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

Words command_names() {
  Words names;
  for (const std::string& page : names_in(source_path("man"))) {
    if (page.starts_with("fzt-")) names.push_back(page.substr(4, page.size() - 6));
  }
  return names;
}

TEST(Manuals, MatchTheProgram) {
  const TempFolder fresh;
  must_run({build_path("fzt_manuals"), fresh.path()});
  for (const std::string folder : {"man", "completions"}) {
    const CommandResult diff = run_command({"diff", "-ru", source_path(folder), fresh / folder});
    EXPECT_EQ(diff.status, 0) << diff.out << "Regenerate them: cmake --build build --target manuals";
  }
}

TEST(Manuals, FormatWithoutWarnings) {
  for (const std::string& page : names_in(source_path("man"))) {
    const CommandResult shown = run_command({"man", "--warnings", "-l", source_path("man/" + page)},
                                            {.environment = {{"MANWIDTH", "80"}, {"LC_ALL", "C.UTF-8"}}});
    EXPECT_EQ(shown.err, "") << page;
    EXPECT_THAT(shown.out, testing::AllOf(HasSubstr("EXIT STATUS"), HasSubstr("EXAMPLES\n       "))) << page;
  }
}

TEST(Help, FitsTwoScreensAndEndsWithExamples) {
  for (const std::string& command : command_names()) {
    const std::string help = must_run({build_path("fzt"), command, "--help"});
    EXPECT_LE(split_lines(help).size(), 60) << command;
    EXPECT_THAT(help.substr(help.rfind("\n\n")), testing::StartsWith("\n\nExamples:\n  ")) << command;
    EXPECT_EQ(fzt({"help", command}).out, help);
    EXPECT_THAT(fzt({"--help"}).out, HasSubstr("\n  " + command + ' '));
  }
  EXPECT_EQ(fzt({"--version"}).out, "fzt " + std::string(version()) + '\n');
}

TEST(Help, MisuseIsOneLineAndExitTwo) {
  const std::pair<Words, std::string> cases[] = {
      {{}, "no command; start with one of minimize, "},
      {{"tirage", "x"}, "'tirage' is not a command"},
      {{"--json"}, "'--json' is not a command"},
      {{"triage", "x", "--bogus"}, "unknown option '--bogus'; see 'fzt triage --help'"},
      {{"minimize", "a", "./target"}, "unexpected argument './target'"},
      {{"replay", "x", "-j", "many"}, "--jobs"},
      {{"replay", "x", "--"}, "no target follows '--'"},
      {{"show", "x", "--", "./target"}, "show runs no target"}};
  for (const auto& [arguments, message] : cases) {
    const CommandResult result = fzt(arguments);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(split_lines(result.err).size(), 1) << result.err;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

class Completion : public testing::TestWithParam<const char*> {};

/// Types each line and a tab into the real shell, on a terminal.
TEST_P(Completion, CompletesCommandsOptionsChoicesFilesAndTheTarget) {
  const TempFolder folder;
  put(folder / "crash one.bin", "");
  fs::permissions(put(folder / "bin/sample_target", "#!/bin/sh\n"), fs::perms::owner_all);
  const std::pair<std::string, std::string> cases[] = {
      {"tri", "triage"},
      {"--vers", "--version"},
      {"triage --update-b", "triage|--update-baseline"},
      {"convert --to=go-v", "convert|--to=go-v1"},
      {"convert --layout arb", "convert|--layout|arbitrary"},
      {"minimize cra", "minimize|crash one.bin"},
      {"triage --baseline cra", "triage|--baseline|crash one.bin"},
      {"replay x -- sample_ta", "replay|x|--|sample_target"},
      {"replay x -- ./bin/sam", "replay|x|--|./bin/sample_target"},
      {"replay x -- sample_target cra", "replay|x|--|sample_target|crash one.bin"}};
  Words argv = {"python3", source_path("tests/press_tab.py"), GetParam(), source_path("completions")};
  std::string expected;
  for (const auto& [typed, completed] : cases) {
    argv.push_back(typed);
    expected += completed + '\n';
  }
  EXPECT_EQ(must_run(argv, {.folder = folder.path()}), expected);
}

INSTANTIATE_TEST_SUITE_P(Shells, Completion, testing::Values("bash", "zsh", "fish"));

}  // namespace
}  // namespace fzt::test

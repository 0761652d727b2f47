#include "fzt/base/text.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

/// The four main commands, outside the checkout, with the library and the agent of the installation.
void expect_working_installation(const std::string& prefix) {
  const std::string program = prefix + "/bin/fzt";
  EXPECT_THAT(must_run({"ldd", program}), HasSubstr("=> " + prefix + "/bin/../lib"));
  const TempFolder work;
  const std::string needle = target("needle.c", Build::libfuzzer);
  put(work / "crashes/crash-1", "..OPEN..SEEK..FLUSH..");
  const auto run = [&](Words words) {
    words.insert(words.begin(), program);
    return run_command(words, {.folder = work.path()});
  };
  // A forced runner is an error, rather than a slow run, if the agent is missing.
  const CommandResult minimized =
      run({"minimize", "crashes/crash-1", "-o", "small", "--runner=harness", "--", needle});
  ASSERT_EQ(minimized.status, 0) << minimized.err;
  EXPECT_EQ(read_file(work / "small"), "OPENSEEKFLUSH");
  EXPECT_THAT(run({"triage", "crashes", "--", needle}).out, HasSubstr("commit needle.c:"));
  EXPECT_THAT(run({"replay", "crashes", "--", needle}).out, HasSubstr("1 failed"));
  EXPECT_EQ(must_run({program, "convert", "--to=go-v1"}, {.input = "a"}), "go test fuzz v1\n[]byte(\"a\")\n");
  for (const char* file : {"man/man1/fzt.1", "man/man1/fzt-triage.1", "bash-completion/completions/fzt",
                           "fish/vendor_completions.d/fzt.fish", "doc/fzt/copyright"}) {
    EXPECT_TRUE(fs::exists(prefix + "/share/" + file)) << file;
  }
}

TEST(Install, WorksAfterAMoveAndServesAnOutsideProgram) {
  const TempFolder folder;
  const std::string prefix = folder / "moved here";
  must_run({"cmake", "--install", build_path(""), "--prefix", folder / "first"});
  fs::rename(folder / "first", prefix);
  expect_working_installation(prefix);
  EXPECT_TRUE(fs::exists(prefix + "/share/zsh/site-functions/_fzt"));

  std::string includes;
  for (const auto& entry : fs::recursive_directory_iterator(prefix + "/include")) {
    if (entry.is_regular_file()) includes += "#include \"" + entry.path().string() + "\"\n";
  }
  EXPECT_THAT(includes,
              Not(testing::AnyOf(HasSubstr("_internal"), HasSubstr("/testing/"), HasSubstr("/agent/"))));
  must_run({"g++", "-std=c++20", "-fsyntax-only", "-I", prefix + "/include", "-xc++", "-"},
           {.input = includes});

  must_run({"cmake", "-S", source_path("tests/outside"), "-B", folder / "outside",
            "-DCMAKE_PREFIX_PATH=" + prefix});
  must_run({"cmake", "--build", folder / "outside"});
  put(folder / "corpus/a", "go test fuzz v1\nint(7)\nstring(\"x\")\n");
  EXPECT_EQ(must_run({folder / "outside/list_corpus", "corpus"}, {.folder = folder.path()}),
            "corpus/a: int,string\n");
}

TEST(Install, TheDebianPackageWorks) {
  const TempFolder folder;
  must_run({"cpack", "--config", build_path("CPackConfig.cmake"), "-B", folder.path(), "-D",
            "CPACK_DEBIAN_FILE_NAME=fzt.deb"});
  const std::string depends = must_run({"dpkg-deb", "--field", folder / "fzt.deb", "Depends"});
  EXPECT_THAT(depends, HasSubstr("libre2"));
  EXPECT_THAT(depends, Not(HasSubstr("llvm")));
  must_run({"dpkg-deb", "--extract", folder / "fzt.deb", folder / "root"});
  expect_working_installation(folder / "root/usr");
  EXPECT_TRUE(fs::exists(folder / "root/usr/share/zsh/vendor-completions/_fzt"));
}

}  // namespace
}  // namespace fzt::test

// convert, show, check and migrate, as a user runs them.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "fzt/base/hash.h"
#include "fzt/base/text.h"
#include "fzt/corpus/archive.h"
#include "fzt/formats/formats.h"
#include "fzt/formats/ktest/ktest.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

using ::testing::AllOf;
using ::testing::UnorderedElementsAre;

class Corpora : public ::testing::Test {
 protected:
  /// Runs a shell line in the test's folder, with the fzt under test first in PATH.
  CommandResult shell(const std::string& line) {
    return run_command({"bash", "-c", fmt::format("PATH={}:$PATH; {}", shell_word(build_path("")), line)},
                       {.folder = here.path()});
  }

  /// Returns stdout and stderr together.
  std::string expect(int status, const std::string& line) {
    const CommandResult result = shell(line);
    EXPECT_EQ(result.status, status) << line << '\n' << result.out << result.err;
    return result.out + result.err;
  }

  void put_go(const std::string& path, const std::string& lines) {
    put(here / path, "go test fuzz v1\n" + lines + '\n');
  }

  void put_hashed(const std::string& folder, const std::string& lines) {
    put_go(folder + go_file_name("go test fuzz v1\n" + lines + '\n'), lines);
  }

  /// Each file's contents, without Go's header and last newline if it has them.
  Words contents(const std::string& folder) {
    Words all;
    for (const std::string& name : names_in(here / folder)) {
      const Bytes file = read_file(here / folder + '/' + name);
      all.push_back(file.starts_with("go test fuzz v1\n") ? file.substr(16, file.size() - 17) : file);
    }
    return all;
  }

  /// Makes the test's folder a Go package, and returns the corpus folder of `fuzz`.
  std::string be_go_package(const std::string& fuzz) {
    fs::copy(source_path("testdata/gotarget"), here.path(), fs::copy_options::recursive);
    return "testdata/fuzz/" + fuzz + '/';
  }

  TempFolder here;
};

TEST_F(Corpora, ConvertFiltersStandardInput) {
  EXPECT_EQ(expect(0, R"(printf 'a\377\n' | fzt convert --to=go-v1)"),
            "go test fuzz v1\n[]byte(\"a\\xff\\n\")\n");
  EXPECT_EQ(
      expect(0, R"(printf '\r\n\n' | fzt convert --to=go-v1 --types=string | fzt convert --to=libfuzzer)"),
      "\r\n\n");
  EXPECT_EQ(expect(0, R"(printf '\1\2ab' | fzt convert --to=go-add --layout=arbitrary --types=int16,string)"),
            "f.Add(int16(513), string(\"ab\"))\n");
  put_go("two", "int(1)\nint(2)");
  EXPECT_THAT(expect(2, "fzt convert --to=raw two"),
              HasSubstr("--layout: oss-fuzz-v1, oss-fuzz-v2, fdp, arbitrary"));
  EXPECT_THAT(expect(2, "fzt convert --to=json two"), HasSubstr("go-v1"));
  EXPECT_THAT(expect(2, "fzt convert --to=raw gone"), HasSubstr("gone: No such file"));
}

TEST_F(Corpora, ConvertGoesRoundEveryFormatWithOddNames) {
  const Words originals = {"", "a b", "go test fuzz v1\nint(1)\n", "\xff\r\n", Bytes(20 << 20, 'x')};
  const Words names = {"-dash", "a b\"'", "lookalike", "new\nline\xff\x1b[2J", Bytes(255, 'n')};
  std::set<std::string> expected;
  for (std::size_t i = 0; i < names.size(); ++i) {
    put(here / "in/" + names[i], originals[i]);
    expected.insert(sha1_hex(originals[i]));
  }
  const CommandResult first = shell("fzt convert --json --to=afl in -o afl");
  EXPECT_EQ(nlohmann::json::parse(first.out)["written"], 5);
  EXPECT_THAT(first.err,
              AllOf(HasSubstr("afl-fuzz skips empty files"), HasSubstr("in/lookalike: starts like go-v1")));
  expect(0,
         "fzt convert --to=go-v1 afl -o go && fzt convert --to=ktest go -o k.zip && fzt convert --to=raw "
         "k.zip -o raw");
  EXPECT_EQ(names_in(here / "raw"), Words(expected.begin(), expected.end()));
  EXPECT_THAT(expect(0, "fzt show in/new*"), AllOf(HasSubstr("ff 0d 0a"), Not(HasSubstr("\x1b"))));
}

TEST_F(Corpora, ConvertWritesEqualValuesOnce) {
  put_go("in/a", "string(\"a\")");
  put_go("in/b", "string(`a`) // the same");
  put_go("in/c", "string(\"c\")");
  put_go("go/old", "string(\"\\x63\")");
  EXPECT_THAT(expect(0, "fzt convert --to=go-v1 in -o go"),
              HasSubstr("1 written to go as go-v1, 1 duplicate, 1 already there"));
  expect(0, "fzt convert --to=afl in/a -o q/ && fzt convert --to=afl --portable-names in -o q");
  EXPECT_THAT(names_in(here / "q"), ElementsAre("id:000000,orig:a", "id_000001,orig_c"));
  expect(0,
         "fzt convert --to=raw in -o a.zip && fzt convert -j1 --to=raw in -o b.zip && cmp a.zip b.zip && fzt "
         "convert --to=raw in -o a.zip");
  EXPECT_THAT(expect(0, "fzt show in"), AllOf(HasSubstr("3 go-v1 (string)"), HasSubstr("in/a = in/b")));
}

TEST_F(Corpora, ConvertNamesWhatItCannotConvertAndDoesTheRest) {
  put_go("in/good", "float64(0)");
  put_go("in/inexact", "float64(1.5)");
  put_go("in/malformed", "float64(x)");
  EXPECT_THAT(expect(1, "fzt convert --to=raw --layout=fdp in -o out"),
              AllOf(HasSubstr("in/inexact: fdp cannot represent"), HasSubstr("in/malformed:2:9: ")));
  EXPECT_EQ(names_in(here / "out").size(), 1U);
}

TEST_F(Corpora, ConvertNeverReplacesAFile) {
  put(here / "in/a", "a");
  put(here / "in/b", "b");
  for (const std::string& path : {"out/" + sha1_hex("a"), Bytes("out.zip")}) put(here / path, "precious");
  EXPECT_THAT(expect(1, "fzt convert --to=raw in -o out"), HasSubstr("exists with other contents"));
  EXPECT_THAT(contents("out"), UnorderedElementsAre("precious", "b"));
  expect(2, "fzt convert --to=raw in -o out.zip");
  EXPECT_EQ(read_file(here / "out.zip"), "precious");
  expect(2, "fzt convert --to=raw in/a -o in/b");
  EXPECT_THAT(expect(2, "fzt convert --to=go-v1 in -o in/."), HasSubstr("both the source and the output"));
  EXPECT_THAT(contents("in"), ElementsAre("a", "b"));
  expect(0, "fzt convert --to=go-v1 --from=raw in -o in/go && fzt convert --to=go-v1 --from=raw in -o in/go");
  EXPECT_EQ(names_in(here / "in/go").size(), 2U);
}

TEST_F(Corpora, ConvertLeavesNoPartOfAFileWhenWritingFails) {
  put(here / "in/big", Bytes(1 << 20, '\1'));
  EXPECT_THAT(expect(2, "ulimit -f 64; fzt convert --to=go-v1 in -o out"), HasSubstr("File too large"));
  EXPECT_THAT(expect(2, "ulimit -f 64; fzt convert --to=raw in -o out/x.zip"),
              HasSubstr("out/x.zip: File too large"));
  EXPECT_THAT(names_in(here / "out"), ElementsAre());
  EXPECT_THAT(expect(2, "fzt convert --to=go-v1 in/big > /dev/full"), HasSubstr("No space left"));
  EXPECT_THAT(expect(2, "set -o pipefail; fzt convert --to=go-v1 in/big | true"), HasSubstr("Broken pipe"));
  EXPECT_THAT(expect(2, "fzt convert --to=go-v1 in -o in/big/out"), HasSubstr("Not a directory"));
}

TEST_F(Corpora, TwoConversionsShareAFolder) {
  for (int i = 0; i < 400; ++i) put(here / fmt::format("in{}/{}", i % 2, i), std::to_string(i));
  expect(0,
         "fzt convert --to=ktest in0 -o k & fzt convert --to=ktest in1 -o k && wait $! && fzt convert "
         "--to=raw k -o raw");
  EXPECT_EQ(names_in(here / "k").size(), 400U);
  EXPECT_EQ(names_in(here / "raw").size(), 400U);
}

TEST_F(Corpora, ConvertStopsAtCtrlC) {
  // The signal is sent once fzt has taken more than a pipe holds, so it is surely running.
  expect(130,
         "mkfifo pipe; fzt convert --to=go-v1 -o out < pipe & exec 3> pipe; head -c 200000 /dev/zero >&3; "
         "kill -INT $!; exec 3>&-; wait $!");
  EXPECT_FALSE(fs::exists(here / "out"));
}

TEST_F(Corpora, ZipMembersStayInsideTheDestination) {
  {
    ZipWriter zip(here / "evil.zip");
    zip.add("../../escaped", "a");
    zip.add(here / "absolute", "b");
    zip.finish({});
  }
  expect(0, "fzt convert --to=afl evil.zip -o one/two");
  EXPECT_THAT(names_in(here.path()), ElementsAre("evil.zip", "one"));
  EXPECT_THAT(contents("one/two"), UnorderedElementsAre("a", "b"));
}

TEST_F(Corpora, WhatIsBeyondTheLimitsIsRefusedCheaply) {
  const auto zip_claiming = [&](const std::string& name, int members, std::uint32_t size) {
    ZipWriter zip(here / name);
    for (int i = 0; i < members; ++i) zip.add(std::to_string(i), Bytes(1 << 20, '\0'));
    zip.finish({});
    Bytes bytes = read_file(here / name);
    for (std::size_t at = 0; (at = bytes.find("PK\1\2", at + 1)) != Bytes::npos;)
      bytes.replace(at + 24, 4, store_uint(size, 4, ByteOrder::little));
    put(here / name, bytes);
  };
  zip_claiming("member.zip", 1, 1 << 30);
  zip_claiming("total.zip", 9, 1 << 30);
  zip_claiming("liar.zip", 1, 10);
  fs::resize_file(put(here / "sparse", ""), std::uint64_t{1} << 30);
  put(here / "count.ktest", Bytes("KTEST\0\0\0\3\xff\xff\xff\xff", 13));
  const std::pair<const char*, const char*> refusals[] = {{"member.zip", "512 MiB"},
                                                          {"total.zip", "8 GiB"},
                                                          {"liar.zip", "liar.zip/0: "},
                                                          {"sparse", "512 MiB"},
                                                          {"count.ktest", "the limit is 65536"}};
#ifdef __SANITIZE_ADDRESS__
  const char* memory_cap = "unlimited";  // ASan reserves terabytes.
#else
  const char* memory_cap = "1000000";
#endif
  for (const auto& [name, words] : refusals) {
    const CommandResult result = shell(
        fmt::format("ulimit -t 10 -v {}; exec fzt convert -j2 --to=go-v1 {} -o out/", memory_cap, name));
    EXPECT_EQ(result.status, 2) << name;
    EXPECT_THAT(result.err, HasSubstr(words));
    EXPECT_LT(result.peak_kilobytes, 400 << 10) << name;
  }
}

TEST_F(Corpora, TheEnginesLoadWhatConvertWrote) {
  const std::string corpus = be_go_package("FuzzParse");
  for (const char* text : {"a=1", "b=\xff", "c"}) put(here / "in/" + text[0], text);
  expect(0, "fzt convert --to=go-v1 in -o " + corpus);
  EXPECT_THAT(contents(corpus),
              UnorderedElementsAre("string(\"a=1\")", "string(\"b=\\xff\")", "string(\"c\")"));
  const std::string ran = expect(0, "go test -vet=off -v -run=FuzzParse");
  for (const std::string& name : names_in(here / corpus))
    EXPECT_THAT(ran, HasSubstr("--- PASS: FuzzParse/" + name));

  expect(0, fmt::format("fzt convert --to=raw {0} -o raw && fzt convert --to=afl {0} -o afl", corpus));
  EXPECT_THAT(expect(0, shell_word(target("needle.c", Build::libfuzzer)) + " -runs=0 raw"),
              HasSubstr("seed corpus: files: 3"));
  expect(0,
         "AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 afl-fuzz -E 1 -i afl "
         "-o found -- " +
             shell_word(target("needle.c", Build::afl)));
  expect(0, "fzt convert --to=raw found -o back");
  EXPECT_THAT(contents("back"), ::testing::IsSupersetOf(contents("raw")));
}

TEST_F(Corpora, AutoFindsTheLayoutThatFailsAndVerifyRunsIt) {
  const std::string corpus = be_go_package("FuzzTyped");
  const std::string values =
      "[]byte(\"\\xca\\xfe\")\nint(1001)\nstring(\"x\")\nbool(true)\nfloat64(0)\nbyte('a')";
  put_go("crash", values);
  put(here / "harmless", "x");
  for (const std::string layout : {"oss-fuzz-v1", "oss-fuzz-v2"}) {
    expect(0, fmt::format("fzt convert --to=raw --layout={0} crash -o {0}", layout));
    EXPECT_THAT(
        expect(0, fmt::format("fzt convert --to=go-v1 --layout=auto --verify {} -o {}", layout, corpus)),
        AllOf(HasSubstr("read as " + layout), HasSubstr("1 failed")));
  }
  EXPECT_THAT(expect(1, "fzt convert --to=go-v1 --layout=auto harmless -o " + corpus),
              HasSubstr("under any layout"));
  EXPECT_THAT(contents(corpus), ElementsAre(values));

  put_go("needle", "string(\"OPENSEEKFLUSH\")");
  EXPECT_THAT(expect(0, "fzt convert --to=raw --verify needle -o seeds.zip -- " +
                            shell_word(target("needle.c", Build::libfuzzer))),
              HasSubstr("1 failed"));
}

TEST_F(Corpora, ShowPrintsValuesAndWhatTheNameSays) {
  put(here / "id:000004,sig:11", "\1\2ab");
  EXPECT_EQ(expect(0, "fzt show id*"),
            "id:000004,sig:11: raw, 4 bytes\nnamed by AFL: id 000004, signal 11\n"
            "00000000  01 02 61 62                                       |..ab|\n");
  const auto shown =
      nlohmann::json::parse(expect(0, "fzt show --json --layout=arbitrary --types=int16,string id*"));
  EXPECT_EQ(shown["entries"][0]["values"][0]["literal"], "int16(513)");
  put(here / "t.ktest", encode_ktest({.objects = {{"n", "\xff\xff"}, {"stdin", "ab"}}}));
  EXPECT_THAT(expect(0, "fzt show --types=int16,string t.ktest"),
              HasSubstr("n = int16(-1)\nstdin = string(\"ab\")\n"));
  EXPECT_EQ(expect(0, "fzt convert --to=raw --object=stdin t.ktest"), "ab");
}

TEST_F(Corpora, CheckFindsWhatGoRejectsOrSkipsAndFixesWithoutLoss) {
  const std::string corpus = be_go_package("FuzzParse");
  put_go(corpus + "good", "string(\"good\")");
  put_go(corpus + "bytes", "[]byte(\"bytes\")");
  put_go(corpus + "sub/good", "string(\"deep\")");
  put(here / corpus + "bom", "\ufeffgo test fuzz v1\r\nstring(\"bom\")\r\n");
  put(here / corpus + "README.md", "notes");
  fs::create_symlink(put(here / "shared", "raw\r\n"), here / corpus + "raw");
  put_go(corpus + "two", "string(\"a\")\nint(1)");
  put_go(corpus + "torn", "string(\"a");
  put_go("testdata/fuzz/FuzzParser/lost", "string(\"a\")");

  const CommandResult found = shell("fzt check --json");
  EXPECT_EQ(found.status, 1);
  const auto report = nlohmann::json::parse(found.out);
  Words kinds;
  for (const auto& problem : report["problems"]) kinds.push_back(problem["kind"]);
  EXPECT_THAT(kinds,
              ElementsAre("stray", "header", "types", "raw", "malformed", "count", "subfolder", "misplaced"));

  EXPECT_THAT(expect(1, "fzt check --fix " + corpus), HasSubstr("7 problems, 5 fixed"));
  expect(0, fmt::format("rm {0}two {0}torn && fzt check {0} && go test -vet=off -run=FuzzParse", corpus));
  EXPECT_THAT(contents(corpus), ElementsAre("string(\"bom\")", "string(\"bytes\")", "string(\"good\")",
                                            "string(\"deep\")", "string(\"raw\\r\\n\")"));
  EXPECT_THAT(contents("testdata/stray/FuzzParse"), ElementsAre("notes"));
  EXPECT_EQ(read_file(here / "shared"), "raw\r\n");
  put(here / "other/file", "x");
  EXPECT_THAT(expect(2, "fzt check --fix --types=string other"), HasSubstr("no Go corpus"));
}

TEST_F(Corpora, MigrateShowsItsPlanThenAppliesItOnce) {
  put_hashed("c/", "string(\"a\")\nint(1)\nbool(true)");
  put_go("c/named", "string(\"b\")\nint(300)\nbool(true)");
  const Words before = contents("c");
  const std::string command =
      R"go(fzt migrate c --types='int16,[]byte,string,uint' --map='2,1,string("x,y"),_')go";
  EXPECT_THAT(expect(0, command),
              AllOf(HasSubstr("old argument 2, which was int"), HasSubstr("3, bool, is dropped")));
  EXPECT_THAT(expect(1, "fzt migrate c --types=string,int8,bool --apply"),
              HasSubstr("c/named: argument 2, int(300), would not keep"));
  EXPECT_THAT(expect(2, "fzt migrate c --types=string,int,int,bool --apply"), HasSubstr("--map"));
  EXPECT_EQ(contents("c"), before);

  expect(0, command + " --apply");
  EXPECT_THAT(expect(0, command + " --apply"), HasSubstr("Nothing to do"));
  const std::string first = "int16(1)\n[]byte(\"a\")\nstring(\"x,y\")\nuint(0)";
  EXPECT_THAT(contents("c"), ElementsAre(first, "int16(300)\n[]byte(\"b\")\nstring(\"x,y\")\nuint(0)"));
  EXPECT_THAT(names_in(here / "c"), ElementsAre(go_file_name("go test fuzz v1\n" + first + '\n'), "named"));
}

TEST_F(Corpora, AnInterruptedMigrationLosesNoEntry) {
  const Words old_entries = {"int(1)\nint(2)", "int(2)\nint(1)", "int(3)\nint(4)"};
  for (const std::string& lines : old_entries) put_hashed("c/", lines);
  const std::string swap = "fzt migrate c --types=int,int --map=2,1 --apply";
  expect(2, "ulimit -f 0; " + swap + " 2> /dev/null");
  EXPECT_THAT(contents("c"), ::testing::UnorderedElementsAreArray(old_entries));

  // A folder under one of the new names stops the work after it has been committed.
  const std::string obstacle = here / "c/" + go_file_name("go test fuzz v1\nint(4)\nint(3)\n");
  make_folder(obstacle);
  expect(2, swap);
  fs::remove(obstacle);
  EXPECT_THAT(expect(1, "fzt check c"), HasSubstr("interrupted migration"));
  EXPECT_THAT(expect(0, swap), HasSubstr("Finished the migration"));
  EXPECT_THAT(contents("c"), UnorderedElementsAre("int(2)\nint(1)", "int(1)\nint(2)", "int(4)\nint(3)"));
}

TEST_F(Corpora, GosCacheIsFoundFromThePackage) {
  const std::string corpus = be_go_package("FuzzJSON");
  put_go(corpus + "seed", "string(\"1\")\nint(7)");
  put_go("cache/fuzz/example.com/gotarget/FuzzJSON/found", "string(\"2\")");
  // With the types given nothing is built, so an empty cache costs no time.
  const std::string fzt = "GOCACHE=$PWD/cache fzt ";
  expect(0, fzt + "migrate --fuzz=FuzzJSON --types='[]byte' --map=1 --apply");
  expect(0, fzt + "convert --to=raw --go-cache " + corpus + " -o all");
  EXPECT_THAT(contents("all"), UnorderedElementsAre("1", "2"));
  expect(0, fzt + "convert --to=go-v1 --types='[]byte' --go-cache -o " + corpus);
  EXPECT_THAT(contents(corpus), UnorderedElementsAre("[]byte(\"1\")", "[]byte(\"2\")"));

  put_go(corpus + "stale", "string(\"3\")");
  EXPECT_THAT(expect(0, "fzt migrate --skip-cache --apply " + corpus),
              HasSubstr("1 entry from (string) to ([]byte)"));
}

}  // namespace
}  // namespace fzt::test

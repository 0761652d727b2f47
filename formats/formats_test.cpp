#include "fzt/formats/formats.h"

#include <sys/stat.h>

#include "fzt/corpus/archive.h"
#include "fzt/corpus/cast.h"
#include "fzt/formats/ktest/ktest.h"
#include "fzt/testing/random_values.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

using ::testing::ThrowsMessage;

constexpr std::string_view kSomeGoEntry = "go test fuzz v1\nint(1)\n";

class Listed : public ::testing::Test {
 protected:
  void add(const Words& names, ByteView contents = "x") {
    for (const std::string& name : names) put(root / name, contents);
  }

  Listing list(Words paths, const ListOptions& options = {}) {
    for (std::string& path : paths) path = root / path;
    return list_inputs(paths, options);
  }

  template <class Item>
  Words paths_of(const std::vector<Item>& items) {
    Words paths;
    for (const Item& item : items) paths.push_back(item.path.substr(root.path().size() + 1));
    return paths;
  }

  Words inputs(const Words& paths, const ListOptions& options = {}) {
    return paths_of(list(paths, options).inputs);
  }

  Words formats(const std::string& path) {
    Words names;
    for (const Input& input : list({path}).inputs)
      names.emplace_back(recognize_format(input, read_input(input)).name());
    return names;
  }

  TempFolder root;
};

TEST_F(Listed, AflOutputHasInstancesAndResumedRuns) {
  add({"o/a/fuzzer_stats", "o/a/cmdline", "o/a/.cur_input", "o/a/queue/id:000000,orig:s",
       "o/a/queue/.state/x/id:000000", "o/a/crashes/README.txt", "o/a/crashes/id:000000,sig:06",
       "o/a/crashes.2024-01-02-03:04:05/README.txt", "o/a/crashes.2024-01-02-03:04:05/id:000000,sig:11",
       "o/b/fuzzer_stats", "o/b/hangs/id:000000", "o/b/crashes/README.txt"});
  const Words findings = {"o/a/crashes/id:000000,sig:06", "o/a/crashes.2024-01-02-03:04:05/id:000000,sig:11",
                          "o/b/hangs/id:000000"};
  EXPECT_EQ(inputs({"o"}, {.findings_only = true}), findings);
  EXPECT_THAT(inputs({"o"}),
              ElementsAre(findings[0], findings[1], "o/a/queue/id:000000,orig:s", findings[2]));
  EXPECT_TRUE(list({"o"}).skipped.empty());
  EXPECT_THAT(inputs({"o/a/crashes/README.txt"}), ElementsAre("o/a/crashes/README.txt"));
}

TEST_F(Listed, SidecarsAreNotInputs) {
  const std::string sha1(40, 'a');
  const std::string crash = "h/SIGSEGV.PC.0.STACK.1f.CODE.1.ADDR.0.INSTR.mov.fuzz";
  add({"g/corpus/" + sha1 + "-2", "g/crashers/" + sha1, "g/crashers/" + sha1 + ".quoted",
       "g/crashers/" + sha1 + ".output", "g/suppressions/" + sha1, crash, "h/HONGGFUZZ.REPORT.TXT",
       "h/ab.01.honggfuzz.cov", "k/info", "k/assembly.ll", "k/test000001.ktest", "k/test000002.ktest",
       "k/test000002.ptr.err"});
  EXPECT_THAT(inputs({"g", "h", "k"}, {.findings_only = true}),
              ElementsAre("g/crashers/" + sha1, crash, "k/test000002.ktest"));
  EXPECT_EQ(inputs({"g", "h", "k"}).size(), 6U);
}

TEST_F(Listed, AGoFolderKeepsMalformedEntriesAndTellsOfStrays) {
  const std::string go = "testdata/fuzz/FuzzX/";
  add({go + "good", go + "sub/deep"}, kSomeGoEntry);
  add({go + "bad"}, "go test fuzz v1\nint(");
  add({go + "README", go + ".DS_Store"});
  EXPECT_THAT(inputs({go}), ElementsAre(go + "bad", go + "good"));
  EXPECT_THAT(paths_of(list({go}).skipped), ElementsAre(go + "README", go + "sub"));
}

TEST_F(Listed, EachFileComesOnceAndOddOnesArePassedOver) {
  add({"c/b", "c/a", "c/.hidden", "c/d/e", "c/.git/f"});
  fs::create_directory_symlink("..", root / "c/d/up");
  fs::create_symlink("self", root / "c/self");
  mkfifo((root / "c/pipe").c_str(), 0600);
  EXPECT_THAT(inputs({"c/b", "c", "./c/d", "c/../c/a"}), ElementsAre("c/b", "c/.hidden", "c/a", "c/d/e"));
  EXPECT_THAT(paths_of(list({"c"}).skipped), ElementsAre("c/pipe", "c/self", "c/d/up"));
  EXPECT_THAT([&] { list({"c/pipe"}); }, ThrowsMessage<Error>(HasSubstr("nothing is writing")));
  EXPECT_THAT([&] { list({"gone"}); }, ThrowsMessage<Error>(HasSubstr("gone: No such file")));
  std::string deep = "deep/";
  for (int level = 0; level < 70; ++level) deep += "d/";
  add({deep + "f"});
  EXPECT_THAT([&] { list({"deep"}); }, ThrowsMessage<Error>(HasSubstr("deeper than 64")));
}

TEST_F(Listed, ARawFileMayLookLikeAnotherFormat) {
  add({"raw/a", "raw/b", "raw/c", "mixed/a"});
  add({"raw/0123456789abcdef", "raw/d", "mixed/b", "queue/id:000001,src:000000"}, kSomeGoEntry);
  EXPECT_THAT(formats("raw"), ElementsAre("go-v1", "raw", "raw", "raw", "raw"));
  EXPECT_THAT(formats("mixed"), ElementsAre("raw", "go-v1"));
  EXPECT_THAT(formats("queue"), ElementsAre("raw"));
  EXPECT_EQ(claimed_format("KTEST is a word").name(), "raw");
}

TEST_F(Listed, AZipIsAFolder) {
  ZipWriter zip(root / "x.zip");
  zip.add("sub/b", Bytes(5000, 'b'));
  zip.add("../../a", "escapee");
  zip.add("empty", "");
  zip.add("__MACOSX/._a", "litter");
  ASSERT_EQ(zip.finish({}), Created::fresh);
  EXPECT_THAT(inputs({"x.zip"}), ElementsAre("x.zip/a", "x.zip/empty", "x.zip/sub/b"));
  EXPECT_EQ(read_input(list({"x.zip/sub/b"}).inputs.at(0)), Bytes(5000, 'b'));
  EXPECT_EQ(read_input(list({"x.zip/empty"}).inputs.at(0)), "");

  Bytes damaged = read_file(root / "x.zip");
  damaged[damaged.find("escapee")] = 'E';
  add({"y.zip", "clusterfuzz-testcase-1.zip"}, damaged);
  EXPECT_THAT([&] { read_input(list({"y.zip/a"}).inputs.at(0)); },
              ThrowsMessage<Error>(HasSubstr("y.zip/a: CRC error")));
  EXPECT_THAT(inputs({"clusterfuzz-testcase-1.zip"}), ElementsAre("clusterfuzz-testcase-1.zip"));
}

TEST(Names, SayWhatTheEngineKnew) {
  EXPECT_THAT(read_name("q/id:000007,sig:11,+cov,orig:a,b:c").facts,
              ElementsAre(Fact{"id", "000007"}, Fact{"signal", "11"}, Fact{"tag", "+cov"},
                          Fact{"original name", "a,b:c"}));
  EXPECT_EQ(read_name("leak-" + std::string(40, '0')).facts.at(0), (Fact{"kind", "leak"}));
  EXPECT_EQ(read_name("notes.txt").engine, nullptr);
  EXPECT_EQ(find_format("afl").file_name("", {3, "id:000009,time:0,orig:a:b?", true}), "id_000003,orig_a_b_");
}

TEST(KTestFile, HasKleesLayout) {
  const KTest test = {{"p"}, 1, 2, {{"n", "\5\1"}}};
  EXPECT_EQ(to_hex(encode_ktest(test)), to_hex("KTEST") + "00000003" + "000000010000000170" +
                                            "0000000100000002" + "00000001000000016e000000020501");
  const Bytes version1("BOUT\n\0\0\0\1\0\0\0\0\0\0\0\1\0\0\0\1n\0\0\0\1d", 27);
  EXPECT_EQ(decode_ktest(version1, "f"), (KTest{.objects = {{"n", "d"}}}));
  for (std::size_t size = 0; size < version1.size(); ++size) {
    EXPECT_THAT([&] { decode_ktest(version1.substr(0, size), "f"); },
                ThrowsMessage<Error>(HasSubstr("f: offset")));
  }
}

TEST(KTestFile, KeepsWhatIsAroundAnObject) {
  KTest test = {{"p", "-x"}, 0, 0, {{"n", "\5\1"}, {"stdin", "abc"}}};
  const Bytes file = encode_ktest(test);
  EXPECT_THAT(decode_entry({}, file, {.types = parse_types("int16,string")}).values,
              ElementsAre(Value::of_bits(Type::int16, 0x105), Value::of_string("abc")));
  EXPECT_THAT([&] { decode_entry({}, file, {.types = parse_types("int32,string")}); },
              ThrowsMessage<Error>(HasSubstr("'n' has 2 bytes")));
  EXPECT_THAT([&] { decode_entry({}, file, {.object = "x"}); },
              ThrowsMessage<Error>(HasSubstr("it has: n, stdin")));
  test.objects[1].data = "z";
  EXPECT_EQ(encode_like(decode_entry({}, file, {.object = "stdin"}), {Value::of_bytes("z")}),
            encode_ktest(test));
}

TEST(KTestFile, RoundTripsValues) {
  RandomValues random;
  for (int round = 0; round < 1000; ++round) {
    const Values values = random.values(random.types());
    ASSERT_EQ(decode_entry({}, ktest_format().encode(values, {}), {.types = types_of(values)}).values,
              values);
  }
}

TEST(Cast, KeepsTheValueOrRefuses) {
  const auto cast = [](std::string_view literal, Type type) {
    const std::optional<Value> value = cast_exactly(parse_go_literal(literal), type);
    return value ? go_literal(*value) : "lossy";
  };
  EXPECT_EQ(cast("int(-128)", Type::int8), "int8(-128)");
  EXPECT_EQ(cast("int8(-3)", Type::float32), "float32(-3)");
  EXPECT_EQ(cast("float64(1e19)", Type::uint64), "uint64(10000000000000000000)");
  EXPECT_EQ(cast("bool(true)", Type::int_), "int(1)");
  EXPECT_EQ(cast("string(\"\\xff\")", Type::bytes), "[]byte(\"\\xff\")");
  const std::pair<std::string_view, Type> lossy[] = {{"int(128)", Type::int8},
                                                     {"int(-1)", Type::uint64},
                                                     {"uint(18446744073709551615)", Type::float64},
                                                     {"int(2)", Type::boolean},
                                                     {"int(16777217)", Type::float32},
                                                     {"float64(0.1)", Type::float32},
                                                     {"float64(0.5)", Type::int_},
                                                     {"float64(-0)", Type::int_},
                                                     {"float64(NaN)", Type::int_},
                                                     {"float64(1e19)", Type::int64},
                                                     {"string(\"1\")", Type::int_}};
  for (const auto& [literal, type] : lossy) EXPECT_EQ(cast(literal, type), "lossy") << literal;
}

}  // namespace
}  // namespace fzt::test

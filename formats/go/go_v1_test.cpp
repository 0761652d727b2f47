#include "fzt/formats/go/go_v1.h"

#include "fzt/base/text.h"
#include "fzt/testing/random_values.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

Bytes go_entry(std::string_view lines) { return "go test fuzz v1\n" + Bytes(lines); }

std::string decoding_error(ByteView text) {
  try {
    return "accepted: " + describe_values(decode_go_v1(text, "f"));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(GoV1, WritesEachTypeAsGoDoes) {
  EXPECT_EQ(
      encode_go_v1({Value::of_bytes("a\xff\n"), Value::of_string("'\"é\u00ad"),
                    Value::of_bits(Type::uint8, 0xe9), Value::of_bits(Type::int32, '\''),
                    Value::of_bits(Type::int32, 0xd800), Value::of_bits(Type::int8, 0x80),
                    Value::of_float(Type::float64, 1e6), Value::of_float(Type::float32, 0.1),
                    Value::of_bits(Type::float64, 0x7ff8000000000000), Value::of_bits(Type::boolean, 1)}),
      go_entry(R"go([]byte("a\xff\n")
string("'\"é\u00ad")
byte('é')
rune('\'')
int32(55296)
int8(-128)
float64(1e+06)
float32(0.1)
math.Float64frombits(0x7ff8000000000000)
bool(true)
)go"));
}

TEST(GoV1, RoundTripsAcrossItsBuffers) {
  RandomValues random;
  for (int round = 0; round < 2000; ++round) {
    const Values values = random.values(random.types(), round % 50 == 0 ? 20'000 : 40);
    ASSERT_EQ(decode_go_v1(encode_go_v1(values), "f"), values) << describe_values(values);
  }
}

TEST(GoV1, ReadsAFileAsEditorsSaveIt) {
  const Values expected = {Value::of_bits(Type::int_, 1), Value::of_string("a")};
  for (const char* text : {"\ufeffgo test fuzz v1\r\nint(1)\r\nstring(\"a\")\r\n",
                           "\n\ngo test fuzz v1 \n\n int(1)\t\n\nstring(\"a\")"}) {
    EXPECT_TRUE(go_v1_format().recognizes(text));
    EXPECT_FALSE(has_exact_go_header(text));
    EXPECT_EQ(decode_go_v1(text, "f"), expected);
  }
}

TEST(GoV1, ErrorsNameTheLineAndColumn) {
  EXPECT_EQ(decoding_error(go_entry("int(1)\n\n  int8(128)\n")), "f:4:8: this number does not fit in int8");
  EXPECT_EQ(decoding_error(go_entry("string(\"ab\\q\")")), "f:2:11: unknown escape sequence");
  EXPECT_EQ(decoding_error(go_entry("[]byte(\"ab\n")), "f:2:8: this string is not closed on its line");
  EXPECT_EQ(decoding_error(go_entry("")), "f:2:1: no value follows the header");
  EXPECT_THAT(decoding_error("go test fuzz v2\nint(1)\n"), HasSubstr("f:1:1: the first line must be"));
  std::string many;
  for (int i = 0; i < 70'000; ++i) many += "int(1)\n";
  EXPECT_EQ(decoding_error(go_entry(many)), "f:65538:1: more than 65536 values, the limit");
}

/// Lines on both sides of what Go accepts, and many random edits of them.
std::vector<Bytes> doubtful_entries(RandomValues& random) {
  std::vector<std::string_view> lines = split(
      R"go([]byte("a\x00\377\u00e9\U0001f600\"")| [ ] byte ( `a\b` , ) |string("a"...)|string("a"...,) // c|string(/*é*/"")/**/|string(("a"))|[]uint8("a")|string("a"+"b")|string("\'")|string("\400")|string("\ud800")|int(1);|// c|int(0x1_F)|int(017)|int(0_7)|int(08)|int(0b1_0)|int(0o17)|int(- 1)|int(+1)|int(1 ...)|int(-9223372036854775808)|uint64(18446744073709551615)|uint(-0)|int8(-128)|uintptr(1)|uint8('a')|int32('a')|byte('\xff')|byte('\u0100')|byte(255)|rune(-1)|rune('\'')|rune(-'a')|rune('世')|float64(.5)|float64(1_0)|float64(017)|float64(08.5)|float64(0x1p4)|float64(0x_1.8P-1_0)|float64(0x10)|float64(1e-999)|float64(1e999)|float32(1e39)|float32(3.4028235e38)|float32(1.00000005960464478)|float64(-0)|float64(1i)|float64(Inf)|float64(+Inf)|float32(-Inf)|float64(^Inf)|float64(<-Inf)|float64(*Inf)|float64(NaN)|float32(-NaN)|math.Float64frombits(1)|math . Float32frombits(0xffc00001)|bool(true)|bool(false)|bool(1))go",
      '|');
  // Only a long literal reaches the reader's fast path.
  lines.insert(lines.end(), 12,
               R"go(string("ab\xFf\x0a\n\\\"é世\101 \ufeffplain\x9A.\t and a tail of twenty bytes"))go");
  const std::vector<std::string_view> pieces = split(
      "0|1|8|_|.|e|p|x|b|o|-|+|~|&|!| "
      "|\t|\r|\n|\v|\\|\"|'|`|(|)|,|/|*|//|/**/|...|\xff|\ufeff|\u00a0|\u0085|\u2028|é",
      '|');
  std::vector<Bytes> entries = {go_entry(Bytes("string(\"\0\")", 11))};
  for (const std::string_view line : lines) entries.push_back(go_entry(line));
  while (entries.size() < 30'000) {
    std::string line(lines[random.below(lines.size())]);
    for (std::uint64_t edits = 1 + random.below(2); edits > 0; --edits) {
      const std::size_t at = random.below(line.size() + 1);
      const std::size_t length = random.below(2);
      line.replace(at, length, random.below(8) == 0 ? "" : pieces[random.below(pieces.size())]);
    }
    entries.push_back(go_entry(line));
  }
  return entries;
}

std::vector<Values> every_character() {
  std::vector<Values> entries;
  for (std::uint32_t first = 0; first <= 0x10ffff; first += 0x1000) {
    std::string escapes;
    for (std::uint32_t rune = first; rune < first + 0x1000; ++rune) {
      if (rune < 0xd800 || rune > 0xdfff) escapes += fmt::format("\\U{:08x}", rune);
    }
    entries.push_back({parse_go_literal("string(\"" + escapes + "\")")});
  }
  return entries;
}

/// The oracle package, with a fuzz target added whose seeds are `seeds`.
class RealGo {
 public:
  RealGo(const std::string& go, const Words& flags, const Types& types, const std::vector<Values>& seeds)
      : package_(copy_go_package("gooracle", folder_)) {
    std::string parameters, names, calls;
    for (std::size_t i = 0; i < types.size(); ++i) {
      parameters += fmt::format(", v{} {}", i, type_name(types[i]));
      names += fmt::format("v{}, ", i);
    }
    for (const Values& values : seeds) calls += go_add_call(values);
    put(package_ + "/seeds_test.go",
        fmt::format(
            "package gooracle\nimport (\"fmt\"; \"math\"; \"testing\")\nfunc FuzzSeeds(f *testing.F) {{\n{}"
            "f.Fuzz(func(t *testing.T{}) {{ fmt.Println(describe({})) }})\n}}\n",
            calls, parameters, names));
    Words command = {go, "test", "-c", "-vet=off", "-o", "oracle"};
    command.insert(command.end(), flags.begin(), flags.end());
    must_run(command, {.folder = package_});
  }

  Words answers(const std::string& test, const std::vector<Bytes>& files = {}) const {
    std::string input;
    for (const Bytes& file : files) input += to_hex(file) + '\n';
    const std::string out =
        must_run({package_ + "/oracle", "-test.run=" + test}, {.folder = package_, .input = input});
    const std::vector<std::string_view> lines = split_lines(out);
    return {lines.begin(), lines.end()};
  }

  /// The path of an entry that Go's fuzzer wrote.
  std::string saved_failure() const {
    run_command({package_ + "/oracle", "-test.run=^$", "-test.fuzz=FuzzFail", "-test.fuzzcachedir=cache",
                 "-test.parallel=1"},
                {.folder = package_});
    const std::string corpus = package_ + "/testdata/fuzz/FuzzFail/";
    return corpus + names_in(corpus).at(0);
  }

 private:
  TempFolder folder_;
  std::string package_;
};

/// One test for each toolchain, as building the oracle is the cost.
void expect_agreement(const std::string& go, const Words& flags, bool current_unicode) {
  RandomValues random;
  Types all_types;
  for (int type = 0; type <= static_cast<int>(Type::float64); ++type)
    all_types.push_back(static_cast<Type>(type));
  std::vector<Values> seeds(100);
  for (Values& values : seeds) values = random.values(all_types);
  const RealGo real(go, flags, all_types, seeds);

  const Words compiled = real.answers("FuzzSeeds");
  for (std::size_t i = 0; i < seeds.size(); ++i)
    ASSERT_EQ(compiled.at(i), describe_values(seeds[i])) << go_add_call(seeds[i]);

  std::vector<Values> entries = current_unicode ? every_character() : std::vector<Values>();
  for (std::uint64_t code = 0; code < 0x300; ++code)
    entries.push_back({Value::of_bits(Type::uint8, code), Value::of_bits(Type::int32, code)});
  const Types floats(8, Type::float32);
  for (int round = 0; round < 3000; ++round)
    entries.push_back(random.values(round % 2 == 0 ? all_types : floats));
  std::vector<Bytes> files;
  files.reserve(entries.size());
  for (const Values& values : entries) files.push_back(encode_go_v1(values));
  const Words rewritten = real.answers("TestRead", files);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::vector<std::string_view> answer = split(rewritten.at(i), ' ');
    ASSERT_EQ(answer[0], describe_values(entries[i])) << files[i];
    // An older Go escapes the characters that its Unicode lacks.
    if (current_unicode || !contains(answer[1], to_hex("\\U"))) {
      EXPECT_EQ(answer[1], to_hex(files[i])) << files[i];
    }
  }

  const std::vector<Bytes> doubtful = doubtful_entries(random);
  const Words verdicts = real.answers("TestRead", doubtful);
  for (std::size_t i = 0; i < doubtful.size(); ++i) {
    const std::string ours = decoding_error(doubtful[i]);
    EXPECT_EQ(ours.starts_with("accepted: ") ? ours.substr(10) : "error", split(verdicts.at(i), ' ')[0])
        << printable(doubtful[i]);
  }

  const std::string saved = real.saved_failure();
  const Bytes again = encode_go_v1(decode_go_v1(read_file(saved), saved));
  EXPECT_EQ(again, read_file(saved));
  EXPECT_EQ(go_file_name(again), current_unicode ? base_name(saved) : base_name(saved).substr(0, 16));
}

TEST(GoV1, AgreesWithDebiansGo) { expect_agreement(debian_go(), {}, false); }
TEST(GoV1, AgreesWithTheCurrentGo) { expect_agreement(current_go(), {"-ldflags=-checklinkname=0"}, true); }

}  // namespace
}  // namespace fzt::test

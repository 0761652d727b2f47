#include "fzt/formats/layouts/layout.h"

#include "fzt/base/text.h"
#include "fzt/testing/random_values.h"
#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

std::string packed_hex(std::string_view layout, const Values& values) {
  try {
    return to_hex(pack(find_layout(layout), values));
  } catch (const Unrepresentable& refusal) {
    return refusal.what();
  }
}

TEST(Layout, PlacesEachArgumentWhereItsHarnessLooks) {
  const Values values = {Value::of_string("a\\"), Value::of_bits(Type::int16, 0x0102),
                         Value::of_bits(Type::boolean, 1), Value::of_bytes("z")};
  EXPECT_EQ(packed_hex("oss-fuzz-v1", values), "00000002615c01020100000000017a");
  EXPECT_EQ(packed_hex("oss-fuzz-v2", values), "0102010201615c7a");
  EXPECT_EQ(packed_hex("fdp", values), "615c5c5c207a010281");
  EXPECT_EQ(packed_hex("arbitrary", values), "615c0201017a02");
  EXPECT_EQ(packed_hex("arbitrary-vec", values), "615c020101017a0002");
  EXPECT_EQ(packed_hex("oss-fuzz-v1", {Value::of_bytes("")}), "0000000200");
}

TEST(Layout, SaysWhatItCannotRepresent) {
  const Value big = Value::of_bytes(Bytes(2'000'000, 'a'));
  EXPECT_THAT(packed_hex("plain", {big, big}),
              HasSubstr("--layout: oss-fuzz-v1, oss-fuzz-v2, fdp, arbitrary"));
  EXPECT_THAT(packed_hex("oss-fuzz-v1", {big, Value::of_string("a")}), HasSubstr("after byte 2000000"));
  EXPECT_THAT(packed_hex("oss-fuzz-v2", {Value::of_bytes(Bytes(256, 'a')), Value::of_string("a")}),
              HasSubstr("256, 1"));
  EXPECT_EQ(packed_hex("fdp", {Value::of_float(Type::float64, 1.5)}),
            "fdp cannot represent argument 1, float64(1.5)");
  EXPECT_THAT(packed_hex("arbitrary", {Value::of_string("\xff")}), HasSubstr("not valid UTF-8"));
  EXPECT_THAT(packed_hex("fdp", Values(1025)), HasSubstr("the limit for a layout is 1024"));
  EXPECT_THROW(unpack(find_layout("oss-fuzz-v1"), "abc", {Type::int32}), Unrepresentable);
  EXPECT_THROW(find_layout("fdq"), Error);
}

TEST(Layout, RoundTripsEveryValueThatItCanHold) {
  RandomValues random;
  for (int round = 0; round < 1500; ++round) {
    const Types types = random.types();
    const Values values = random.values(types, 250);
    const auto has = [&](auto test) { return std::ranges::any_of(types, test); };
    for (const Layout& layout : all_layouts().subspan(1)) {
      if (layout.name == "fdp" && has(is_float)) continue;
      if (layout.name.starts_with("arbitrary") && has([](Type type) { return type == Type::string; }))
        continue;
      ASSERT_EQ(unpack(layout, pack(layout, values), types), values)
          << layout.name << ' ' << describe_values(values);
    }
  }
}

TEST(Layout, PacksAgainWhateverItUnpacked) {
  RandomValues random;
  for (int round = 0; round < 1500; ++round) {
    const Types types = random.types();
    const Bytes bytes = random.bytes(round % 100 == 0 ? 70'000 : 600);
    for (const Layout& layout : all_layouts()) {
      Values values;
      try {
        values = unpack(layout, bytes, types);
      } catch (const Unrepresentable&) {
        ASSERT_THAT(layout.name, ::testing::AnyOf("plain", "oss-fuzz-v1"));
        continue;
      }
      ASSERT_NO_THROW(pack(layout, values)) << layout.name << ' ' << to_hex(bytes);
    }
  }
}

TEST(Layout, ArbitraryLengthsCrossTheirWidths) {
  for (const std::size_t boundary : {255, 65535}) {
    for (std::size_t size = boundary - 4; size < boundary + 4; ++size) {
      const Values values = {Value::of_bytes("a"), Value::of_string(Bytes(size, 'b')), Value::of_bytes("")};
      EXPECT_EQ(unpack(find_layout("arbitrary"), pack(find_layout("arbitrary"), values), types_of(values)),
                values);
    }
  }
}

TEST(Layout, FdpAgreesWithClangsHeader) {
  const Types types = parse_types("int8,string,bool,float32,uint16,[]byte,int32,float64,int64,uint64,string");
  const Layout& fdp = find_layout("fdp");
  RandomValues random;
  std::string inputs, expected;
  for (int round = 0; round < 1000; ++round) {
    const Bytes bytes = random.bytes(120);
    const Values read = unpack(fdp, bytes, types);
    Values chosen = random.values(types);
    chosen[3] = read[3];
    chosen[7] = read[7];
    inputs += to_hex(bytes) + '\n' + to_hex(pack(fdp, chosen)) + '\n';
    expected += describe_values(read) + '\n' + describe_values(chosen) + '\n';
  }
  const std::string real =
      must_run({compile({"clang++", source_path("testdata/targets/fdp_dump.cpp")})}, {.input = inputs});
  EXPECT_EQ(split_lines(real), split_lines(expected));
}

}  // namespace
}  // namespace fzt::test

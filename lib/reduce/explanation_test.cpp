#include "fzt/reduce/explanation.h"

#include <fmt/core.h>

#include "fzt/base/text.h"
#include "fzt/reduce/toys/binary_internal.h"
#include "fzt/reduce/toys/summed_internal.h"
#include "fzt/testing/testing.h"

namespace fzt::toy {
namespace {

using test::ElementsAre;

ArgumentCondition explained(const Value& value, const std::function<bool(const Value&)>& fails) {
  FunctionOracle oracle([&](const Values& values) { return fails(values[0]); });
  return explain_values({value}, oracle).arguments[0];
}

std::vector<SpanCondition> spans_of(const Bytes& input, const std::function<bool(ByteView)>& fails) {
  return explained(Value::of_bytes(input), [&](const Value& value) { return fails(value.data); }).spans;
}

/// Such as "fixed 4" or "CRC-32 4".
test::Words summary(const std::vector<SpanCondition>& spans) {
  test::Words words;
  for (const SpanCondition& span : spans) {
    const char* const names[] = {"fixed", "range", span.measure.c_str(), "free"};
    words.push_back(fmt::format("{} {}", names[static_cast<int>(span.role)], span.span.size()));
  }
  return words;
}

TEST(Explanation, GivesEachSpanARole) {
  const auto spans = spans_of("ID7....x", [](ByteView bytes) {
    return bytes.size() >= 6 && bytes.starts_with("ID") && bytes[2] >= '5' && bytes[2] <= '9';
  });
  ASSERT_THAT(summary(spans), ElementsAre("fixed 2", "range 1", "free 5"));
  EXPECT_EQ(spans[1].allowed, std::bitset<256>(0b11111) << '5');
  EXPECT_EQ(spans[2].needed, 3);
}

TEST(Explanation, SeesWhereOtherBytesMayComeBetween) {
  const auto spans = spans_of("LOADSWAPSTORE", scattered_words_toy(0).fails);
  ASSERT_THAT(summary(spans), ElementsAre("fixed 4", "fixed 4", "fixed 5"));
  EXPECT_TRUE(spans[1].open_before);
}

TEST(Explanation, SeesThroughLengthsAndChecksums) {
  const Container format{.length = Container::big_endian, .has_crc = true, .header = Container::body_size};
  const auto spans =
      spans_of(format.file({format.record('H', "x"), format.record('N', "seventy")}), format.toy("").fails);
  ASSERT_THAT(summary(spans), ElementsAre("fixed 4", "length 4", "fixed 1", "length 2", "free 1", "CRC-32 4",
                                          "fixed 1", "length 2", "free 7", "CRC-32 4"));
  EXPECT_EQ(spans[8].needed, 5);
  EXPECT_EQ(spans[9].measured, spans[8].span);
}

TEST(Explanation, SeesThroughAShortSum) {
  const Bytes summed = "\7\6..bad.";
  const auto spans = spans_of('\x7e' + summed + crc16(summed), frames_toy("", crc16).fails);
  EXPECT_THAT(summary(spans),
              ElementsAre("fixed 2", "length 1", "free 2", "fixed 3", "free 1", "CRC-16/CCITT 2"));
}

TEST(Explanation, FindsCounts) {
  const Container format{.header = Container::record_count};
  const Bytes input =
      format.file({format.record('H', ""), format.record('b', "other"), format.record('N', "12345")});
  EXPECT_THAT(summary(spans_of(input, format.toy("").fails)), testing::Contains("count 2"));
}

TEST(Explanation, CostFollowsWhatMatters) {
  Bytes input(1 << 16, '.');
  input.replace(40'000, 3, "!?!");
  const Toy toy{.fails = [](ByteView bytes) { return contains(bytes, "!?!"); }};
  FunctionOracle one(toy, 1);
  FunctionOracle several(toy, 4);
  for (FunctionOracle* oracle : {&one, &several}) {
    EXPECT_THAT(summary(explain_values({Value::of_bytes(input)}, *oracle).arguments[0].spans),
                ElementsAre("free 40000", "fixed 3", "free 25533"));
  }
  EXPECT_LT(one.runs, 250);
  EXPECT_EQ(one.history, several.history);
}

TEST(Explanation, BoundsScalars) {
  const auto number = [](std::int64_t value) { return Value::of_bits(Type::int16, value); };
  const auto between =
      explained(number(40), [](const Value& n) { return n.as_signed() > -5 && n.as_signed() < 900; });
  EXPECT_EQ(between.role, Role::range);
  EXPECT_EQ(between.lowest, number(-4));
  EXPECT_EQ(between.highest, number(899));

  const auto even = explained(number(6), [](const Value& n) { return n.bits % 2 == 0; });
  EXPECT_EQ(even.role, Role::fixed);
  EXPECT_THAT(even.also, testing::Contains(number(0)));

  const auto negative =
      explained(Value::of_float(Type::float32, -8), [](const Value& x) { return x.as_float() <= -2.5; });
  EXPECT_EQ(negative.lowest, std::nullopt);
  EXPECT_EQ(negative.highest, Value::of_float(Type::float32, -2.5));

  EXPECT_EQ(explained(Value::of_bits(Type::boolean, 0), [](const Value&) { return true; }).role, Role::free);
}

}  // namespace
}  // namespace fzt::toy

#include "fzt/reduce/reduce.h"

#include <cmath>
#include <stdexcept>

#include "fzt/reduce/deflate_internal.h"
#include "fzt/reduce/toys/archive_internal.h"
#include "fzt/reduce/toys/binary_internal.h"
#include "fzt/reduce/toys/document_internal.h"
#include "fzt/reduce/toys/summed_internal.h"
#include "fzt/reduce/toys/text_internal.h"
#include "fzt/testing/testing.h"

namespace fzt::toy {
namespace {

Bytes reduced(const Bytes& input, FunctionOracle& oracle) {
  return reduce({Value::of_bytes(input)}, oracle).values[0].data;
}

FunctionOracle bytes_oracle(std::function<bool(ByteView)> fails) {
  return FunctionOracle(Toy{.fails = std::move(fails)});
}

Bytes reduced(const Bytes& input, std::function<bool(ByteView)> fails) {
  FunctionOracle oracle = bytes_oracle(std::move(fails));
  return reduced(input, oracle);
}

Values reduced_values(const Values& start, const std::function<bool(const Values&)>& fails) {
  FunctionOracle oracle([&](const Values& values) {
    EXPECT_EQ(types_of(values), types_of(start));
    return fails(values);
  });
  return reduce(start, oracle).values;
}

Value integer(std::int64_t value, Type type = Type::int_) { return Value::of_bits(type, value); }
Value real(double value) { return Value::of_float(Type::float64, value); }

class ToyFormat : public testing::TestWithParam<Toy> {};

TEST_P(ToyFormat, ReachesItsSmallestInput) {
  const Toy& toy = GetParam();
  for (const unsigned seed : {1, 2}) {
    Random random(seed);
    const Bytes input = toy.generate(random);
    ASSERT_TRUE(toy.fails(input));
    FunctionOracle oracle(toy);
    const Bytes result = reduced(input, oracle);
    EXPECT_TRUE(toy.fails(result));
    if (toy.exact) {
      EXPECT_EQ(result.size(), toy.smallest) << "seed " << seed << ": " << printable(result);
    } else {
      EXPECT_LE(result.size(), toy.smallest) << "seed " << seed << ": " << printable(result);
    }
    EXPECT_LT(oracle.runs, toy.most_runs);
    EXPECT_LT(oracle.crashes, 60);
  }
}

TEST_P(ToyFormat, CommitsTheSameTestsWithAnyNumberOfWorkers) {
  Random random(4);
  const Bytes input = GetParam().generate(random);
  FunctionOracle one(GetParam(), 1);
  FunctionOracle several(GetParam(), 5);
  EXPECT_EQ(reduced(input, one), reduced(input, several));
  EXPECT_EQ(one.history, several.history);
}

std::string toy_name(const testing::TestParamInfo<Toy>& info) { return info.param.name; }
INSTANTIATE_TEST_SUITE_P(Binary, ToyFormat, testing::ValuesIn(binary_toys()), toy_name);
INSTANTIATE_TEST_SUITE_P(Summed, ToyFormat, testing::ValuesIn(summed_toys()), toy_name);
INSTANTIATE_TEST_SUITE_P(Document, ToyFormat, testing::ValuesIn(document_toys()), toy_name);
INSTANTIATE_TEST_SUITE_P(Archive, ToyFormat, testing::ValuesIn(archive_toys()), toy_name);
INSTANTIATE_TEST_SUITE_P(Text, ToyFormat, testing::ValuesIn(text_toys()), toy_name);

TEST(Reduce, EndsOneMinimalWhateverTheOracle) {
  const std::vector<Toy> binary = binary_toys();
  const std::vector<Toy> text = text_toys();
  for (unsigned seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const std::vector<Toy>& toys = seed % 3 == 0 ? text : binary;
    const Bytes input = toys[random.between(0, toys.size() - 1)].generate(random).substr(0, 300);
    const auto fails = [&](ByteView bytes) {
      return bytes == input || (bytes.size() > seed && hash64(bytes, seed) % 24 == 0);
    };
    const Bytes result = reduced(input, fails);
    ASSERT_TRUE(fails(result));
    for (std::size_t at = 0; at < result.size(); ++at) EXPECT_FALSE(fails(Bytes(result).erase(at, 1)));
  }
}

TEST(Reduce, SurvivesDamageToTheFormatsThatItKnows) {
  std::vector<Toy> toys = document_toys();
  toys.insert(toys.end(), {zip_toy(true), zip_toy(false), compressed_toy(text_toys()[0], true), bson_toy()});
  for (unsigned seed = 0; seed < 24; ++seed) {
    Random random(seed);
    Bytes input = toys[seed % toys.size()].generate(random);
    for (int changes = 0; changes < 12; ++changes)
      input[input.size() - random.between(1, 400)] = random.pick(ByteView("\0\1\x7f\x9f\xff", 5));
    const ByteView needle = ByteView(input).substr(input.size() / 2, 8);
    const auto fails = [&](ByteView bytes) { return contains(bytes, needle); };
    EXPECT_EQ(reduced(input, fails), needle);
  }
}

TEST(Reduce, FollowsNestedLengthsAmongHeadersThatVary) {
  const Toy bson = bson_toy();
  for (const unsigned seed : {1, 2, 3}) {
    Random random(seed);
    FunctionOracle oracle(bson);
    // Each of the list's two members may be left with a value of up to 8 bytes.
    EXPECT_LE(reduced(bson.generate(random), oracle).size(), bson.smallest + 16);
    EXPECT_LT(oracle.runs, 6000);
  }
}

TEST(Reduce, GivesUpOnLargeContentsThatCannotShrink) {
  Random random(1);
  Bytes contents;
  for (const Bytes line = random.word(50, 50); contents.size() < 1 << 20;) contents += line;
  const Bytes input = "\x78\x9c" + reducer::deflated(contents);
  FunctionOracle oracle = bytes_oracle([&](ByteView bytes) { return bytes == input; });
  EXPECT_EQ(reduced(input, oracle), input);
  EXPECT_LT(oracle.runs, 10 * input.size());
}

TEST(Reduce, MakesTheRestPlain) {
  const auto fails = [](ByteView bytes) {
    return bytes.size() >= 8 && bytes[0] == '\xf3' && bytes[1] >= 'a';
  };
  EXPECT_EQ(reduced("\xf3z" + Random(1).bytes(100), fails),
            "\xf3"
            "a000000");
}

TEST(Reduce, SeesTextInsideARecord) {
  const Toy json = text_toys()[0];
  Random random(1);
  const Container container{.header = Container::size_and_crc};
  const auto fails = [&](ByteView bytes) {
    return bytes.size() > 15 && bytes == container.file({container.record('J', Bytes(bytes.substr(15)))}) &&
           json.fails(bytes.substr(15));
  };
  EXPECT_EQ(reduced(container.file({container.record('J', json.generate(random))}), fails).substr(15),
            R"({"tags":[0,0]})");
}

TEST(Reduce, TakesNoPairOfSmallNumbersForAnAdlerSum) {
  const Toy pairs = pairs_toy();
  EXPECT_EQ(reduced(Bytes("KV\0\0\0\x0b\0\2\2id\0\1\0\0\0\0", 17), pairs.fails).size(), pairs.smallest);
}

TEST(Reduce, FindsTheSizeOfUncountedItems) {
  const auto fails = [](ByteView bytes) {
    return bytes.size() % 11 == 2 && contains(bytes, "!?") && bytes.find("!?") % 11 == 2;
  };
  EXPECT_EQ(reduced(Random(1).bytes(2200 + 2).replace(882, 2, "!?"), fails).size(), 13);
}

TEST(Reduce, ShortensANameEverywhere) {
  const auto fails = [](ByteView text) {
    const std::vector<ByteView> sides = split(text, '=');
    return sides.size() == 2 && sides[0] == sides[1] && sides[0].size() >= 3;
  };
  EXPECT_EQ(reduced("temperature=temperature", fails), "aaa=aaa");
}

TEST(Reduce, TakesLogarithmicRunsOnAHugeInput) {
  Bytes input(20 << 20, '\x91');
  input.replace(13'456'789, 3, "!?!");
  FunctionOracle oracle = bytes_oracle([](ByteView bytes) { return contains(bytes, "!?!"); });
  EXPECT_EQ(reduced(input, oracle), "!?!");
  EXPECT_LT(oracle.runs, 100);
}

TEST(Reduce, GainsEarlyWhenOnlyTheLengthMatters) {
  std::size_t runs_to_size = 0;
  FunctionOracle oracle = bytes_oracle([&](ByteView bytes) {
    if (bytes.size() == 35'000 && runs_to_size == 0) runs_to_size = oracle.runs;
    return bytes.size() >= 35'000;
  });
  EXPECT_EQ(reduced(Random(1).bytes(1 << 16), oracle), Bytes(35'000, '0'));
  EXPECT_LT(runs_to_size, 100);
  EXPECT_LT(oracle.runs, 4000);
}

TEST(Reduce, TakesLinearRunsWhenEveryByteMatters) {
  Random random(1);
  const Bytes blob = random.bytes(4096);
  FunctionOracle oracle = bytes_oracle([&](ByteView bytes) { return contains(bytes, blob); });
  EXPECT_EQ(reduced(random.bytes(9000) + blob + random.bytes(5000), oracle), blob);
  EXPECT_LT(oracle.runs, 3 * blob.size());
  EXPECT_LT(oracle.crashes, 20);
}

TEST(Reduce, FindsTheDepthThatNestingNeeds) {
  const auto fails = [](ByteView text) {
    const std::size_t depth = text.size() / 2;
    return depth >= 700 && text == Bytes(depth, '[') + Bytes(depth, ']');
  };
  EXPECT_EQ(reduced(Bytes(2000, '[') + Bytes(2000, ']'), fails).size(), 1400);
}

TEST(Reduce, CanOnlyProveMinimality) {
  FunctionOracle oracle = bytes_oracle([](ByteView bytes) { return contains(bytes, "key"); });
  const Reduction result = reduce({Value::of_bytes("key")}, oracle, {.deletions_only = true});
  EXPECT_EQ(result.values[0].data, "key");
  ASSERT_EQ(result.passes.size(), 1);
  EXPECT_EQ(result.passes[0].runs, 3);
  EXPECT_EQ(reduce({Value::of_bytes("-key-")}, oracle, {.deletions_only = true}).passes[0].bytes_saved, 2);
}

TEST(Reduce, PassesOnAnExceptionFromAnyWorker) {
  for (const unsigned workers : {1, 4}) {
    FunctionOracle oracle(
        [](const Values& values) {
          return values[0].data.size() == 99 ? throw std::range_error("stop") : false;
        },
        workers);
    EXPECT_THROW(reduced(Random(1).bytes(100), oracle), std::range_error);
  }
}

TEST(ReduceValues, ZeroesWhatDoesNotMatter) {
  const Values start{Value::of_string("name"), integer(1, Type::boolean), real(NAN), integer(77, Type::uint8),
                     integer(1, Type::boolean)};
  const Values expected{{Type::string}, {Type::boolean}, {Type::float64}, {Type::uint8}, start[4]};
  EXPECT_EQ(reduced_values(start, [](const Values& values) { return values[4].bits != 0; }), expected);
}

TEST(ReduceValues, MovesIntegersToTheBoundaryNearestZero) {
  const auto lowest = [](const Value& start, const std::function<bool(std::int64_t)>& fails) {
    return reduced_values({start}, [&](const Values& values) { return fails(values[0].as_signed()); })[0]
        .as_signed();
  };
  EXPECT_EQ(lowest(integer(INT64_MAX), [](auto n) { return n > 1000; }), 1001);
  EXPECT_EQ(lowest(integer(INT64_MIN), [](auto n) { return n < -70'000; }), -70'001);
  EXPECT_EQ(lowest(integer(-128, Type::int8), [](auto n) { return n * n > 50; }), 8);
  EXPECT_EQ(lowest(integer(987'654'325), [](auto n) { return n % 7 == 987'654'325 % 7; }), 987'654'325 % 7);
  EXPECT_EQ(lowest(integer(0x7bcdef, Type::int32), [](auto n) { return (n & 0x10100) == 0x10100; }), 0x10100);
  const auto top_half = [](const Values& values) { return values[0].bits > INT64_MAX; };
  EXPECT_EQ(reduced_values({integer(-1, Type::uint64)}, top_half)[0].bits, std::uint64_t{1} << 63);
}

TEST(ReduceValues, MovesFloatsToTheSimplest) {
  const auto simplest = [](double start, const std::function<bool(double)>& fails) {
    return reduced_values({real(start)}, [&](const Values& values) { return fails(values[0].as_float()); })[0]
        .as_float();
  };
  EXPECT_EQ(simplest(98765.4321, [](double x) { return x > 1000.5; }), 1001);
  EXPECT_EQ(simplest(-1234.5678, [](double x) { return x < 0; }), -1);
  EXPECT_EQ(simplest(0.7391, [](double x) { return x > 0.72 && x < 0.75; }), 0.73);
  EXPECT_EQ(simplest(INFINITY, [](double x) { return x > 41; }), 42);
  EXPECT_EQ(simplest(NAN, [](double x) { return x != 0; }), 1);
  EXPECT_TRUE(std::isnan(simplest(-NAN, [](double x) { return std::isnan(x); })));
}

TEST(ReduceValues, LowersArgumentsThatDependOnEachOther) {
  const auto equal_and_large = [](const Values& values) {
    return values[0] == values[1] && values[0].as_signed() > 9;
  };
  EXPECT_EQ(reduced_values({integer(5000), integer(5000)}, equal_and_large),
            (Values{integer(10), integer(10)}));
  const auto points_at_mark = [](const Values& values) {
    return values[1].bits < values[0].data.size() && values[0].data[values[1].bits] == '#';
  };
  EXPECT_EQ(reduced_values({Value::of_string(Bytes(300, '-') + "#--"), integer(300)}, points_at_mark),
            (Values{Value::of_string("#"), integer(0)}));
}

}  // namespace
}  // namespace fzt::toy

#include "fzt/workflow/set_cover.h"

#include <random>
#include <set>

#include "fzt/testing/testing.h"

namespace fzt::test {
namespace {

TEST(SetCover, DropsAPickThatLaterOnesMakeNeedless) {
  EXPECT_THAT(small_cover({{{1, 2, 3, 4}}, {{1, 2, 5}}, {{3, 4, 6}}}), ElementsAre(1, 2));
  EXPECT_THAT(small_cover({{{1}, 9}, {{1}, 3}, {{}, 1, true}}), ElementsAre(1, 2));
}

TEST(SetCover, CoversEverythingWithNothingToSpare) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::vector<CoverSet> sets(30);
    std::set<std::uint32_t> all;
    for (CoverSet& set : sets) {
      for (std::uint32_t feature = 0; feature < 40; ++feature) {
        if (random() % 8 == 0) set.features.push_back(feature);
      }
      all.insert(set.features.begin(), set.features.end());
    }
    std::multiset<std::uint32_t> covered;
    const std::vector<std::size_t> cover = small_cover(sets);
    for (const std::size_t index : cover)
      covered.insert(sets[index].features.begin(), sets[index].features.end());
    EXPECT_EQ(std::set(covered.begin(), covered.end()), all);
    for (const std::size_t index : cover) {
      EXPECT_TRUE(std::ranges::any_of(sets[index].features,
                                      [&](std::uint32_t feature) { return covered.count(feature) == 1; }));
    }
  }
}

}  // namespace
}  // namespace fzt::test

#include <map>

#include "fzt/reduce/sums_internal.h"
#include "fzt/testing/testing.h"

namespace fzt::reducer {
namespace {

TEST(Sums, GiveTheirCheckValues) {
  std::map<std::string_view, std::uint32_t> values = {{kCrc32.name, kCrc32.of("123456789")},
                                                      {kAdler32.name, kAdler32.of("123456789")}};
  for (const Sum& sum : lesser_sums()) values[sum.name] = sum.of("123456789");
  const decltype(values) expected = {{"CRC-32", 0xcbf43926},
                                     {"Adler-32", 0x091e01de},
                                     {"CRC-32C", 0xe3069283},
                                     {"FNV-1a", 0xbb86b11c},
                                     {"32-bit sum", 0x1dd},
                                     {"CRC-16/ARC", 0xbb3d},
                                     {"CRC-16/Modbus", 0x4b37},
                                     {"CRC-16/X.25", 0x906e},
                                     {"CRC-16/CCITT", 0x29b1},
                                     {"CRC-16/XMODEM", 0x31c3},
                                     {"Fletcher-16", 0x1ede},
                                     {"Internet checksum", 0xf62a},
                                     {"16-bit sum", 0x1dd},
                                     {"8-bit sum", 0xdd},
                                     {"negated 8-bit sum", 0x23},
                                     {"inverted 8-bit sum", 0x22},
                                     {"XOR", 0x31},
                                     {"CRC-8", 0xf4}};
  EXPECT_EQ(values, expected);
}

}  // namespace

}  // namespace fzt::reducer

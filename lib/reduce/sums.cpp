#include <zlib.h>

#include <array>
#include <numeric>

#include "fzt/reduce/sums_internal.h"

namespace fzt::reducer {
namespace {

template <auto update, uLong empty>
std::uint32_t zlib_sum(ByteView bytes) {
  return update(empty, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// What eight steps of a shift register make of each byte.
constexpr auto crc_table(auto step, int shift) {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte << shift;
    for (int bit = 0; bit < 8; ++bit) table[byte] = step(table[byte]);
  }
  return table;
}

template <std::uint32_t polynomial, std::uint32_t initial, std::uint32_t inverted>
std::uint32_t reflected_crc(ByteView bytes) {
  static constexpr auto table =
      crc_table([](std::uint32_t sum) { return sum >> 1 ^ (sum & 1) * polynomial; }, 0);
  std::uint32_t sum = initial;
  for (const std::uint8_t byte : bytes) sum = sum >> 8 ^ table[(sum ^ byte) & 0xff];
  return sum ^ inverted;
}

template <int bits, std::uint32_t polynomial, std::uint32_t initial>
std::uint32_t forward_crc(ByteView bytes) {
  static constexpr auto table =
      crc_table([](std::uint32_t sum) { return sum << 1 ^ (sum >> (bits - 1) & 1) * polynomial; }, bits - 8);
  std::uint32_t sum = initial;
  for (const std::uint8_t byte : bytes) sum = sum << 8 ^ table[(sum >> (bits - 8) ^ byte) & 0xff];
  return sum & ((1U << bits) - 1);
}

std::uint32_t fnv_1a(ByteView bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), 2166136261U,
                         [](std::uint32_t sum, std::uint8_t byte) { return (sum ^ byte) * 16777619U; });
}

std::uint32_t byte_total(ByteView bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), 0U,
                         [](std::uint32_t sum, std::uint8_t byte) { return sum + byte; });
}

std::uint32_t byte_parity(ByteView bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), 0U,
                         [](std::uint32_t sum, std::uint8_t byte) { return sum ^ byte; });
}

std::uint32_t fletcher_16(ByteView bytes) {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  for (const std::uint8_t byte : bytes) high += low += byte;
  return high % 255 << 8 | low % 255;
}

std::uint32_t internet_sum(ByteView bytes) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    sum += static_cast<std::uint8_t>(bytes[i]) << (i % 2 == 0 ? 8 : 0);
  while (sum > 0xffff) sum = (sum & 0xffff) + (sum >> 16);
  return ~sum & 0xffff;
}

}  // namespace

const Sum kCrc32 = {"CRC-32", 4, zlib_sum<crc32_z, 0>};
const Sum kAdler32 = {"Adler-32", 4, zlib_sum<adler32_z, 1>};

std::span<const Sum> lesser_sums() {
  static constexpr Sum sums[] = {
      {"CRC-32C", 4, reflected_crc<0x82f63b78, 0xffffffff, 0xffffffff>},
      {"FNV-1a", 4, fnv_1a},
      {"32-bit sum", 4, byte_total},
      {"CRC-16/ARC", 2, reflected_crc<0xa001, 0, 0>},
      {"CRC-16/Modbus", 2, reflected_crc<0xa001, 0xffff, 0>},
      {"CRC-16/X.25", 2, reflected_crc<0x8408, 0xffff, 0xffff>},
      {"CRC-16/CCITT", 2, forward_crc<16, 0x1021, 0xffff>},
      {"CRC-16/XMODEM", 2, forward_crc<16, 0x1021, 0>},
      {"Fletcher-16", 2, fletcher_16},
      {"Internet checksum", 2, internet_sum},
      {"16-bit sum", 2, [](ByteView bytes) { return byte_total(bytes) & 0xffff; }},
      {"8-bit sum", 1, [](ByteView bytes) { return byte_total(bytes) & 0xff; }},
      {"negated 8-bit sum", 1, [](ByteView bytes) { return -byte_total(bytes) & 0xff; }},
      {"inverted 8-bit sum", 1, [](ByteView bytes) { return ~byte_total(bytes) & 0xff; }},
      {"XOR", 1, byte_parity},
      {"CRC-8", 1, forward_crc<8, 0x07, 0>}};
  return sums;
}

}  // namespace fzt::reducer

#pragma once

#include <zlib.h>

#include <algorithm>
#include <array>

#include "fzt/reduce/toys/toy_internal.h"

namespace fzt::toy {

inline Bytes little(std::uint64_t value, std::size_t width) {
  return store_uint(value, width, ByteOrder::little);
}
inline Bytes big(std::uint64_t value, std::size_t width) { return store_uint(value, width, ByteOrder::big); }
inline Bytes varint(std::uint64_t value) {
  return value < 0x80 ? little(value, 1) : little(value | 0x80, 1) + varint(value >> 7);
}
inline std::uint64_t crc(ByteView bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}
inline std::uint64_t adler(ByteView bytes) {
  return adler32_z(1, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// A family of strict formats made of tagged records, where G holds records. The bug: an H, and later an N of
/// five bytes or more.
struct Container {
  enum Length { little_endian, big_endian, leb128, der, digits };
  enum Header { bare, body_size, file_size, record_count, size_and_crc, adler_after };

  Length length = little_endian;
  std::size_t width = 2;
  std::size_t tag = 1;
  bool tag_first = true;
  /// The length counts this many bytes of the record's own header.
  std::size_t bias = 0;
  std::size_t align = 1;
  bool has_crc = false;
  Header header = bare;
  /// G starts with the number of its records.
  bool counted_groups = false;
  /// The N must be inside a G.
  bool needs_group = false;

  Bytes write_length(std::size_t size) const {
    if (length == leb128) return varint(size);
    if (length == digits) return std::to_string(size) + ":";
    if (length == der)
      return size < 128 ? big(size, 1) : size < 256 ? "\x81" + big(size, 1) : "\x82" + big(size, 2);
    return length == little_endian ? little(size, width) : big(size, width);
  }

  std::size_t read_length(Cursor& in) const {
    if (length == leb128) return in.varint();
    if (length == digits) {
      const std::size_t size = in.decimal();
      in.expect(":");
      return size;
    }
    if (length != der) return length == little_endian ? in.little(width) : in.big(width);
    const std::size_t first = in.big(1);
    const std::size_t size = first < 128 ? first : in.big(std::min<std::size_t>(first - 128, 8));
    in.require(first < 128 || write_length(size).size() == first - 127);
    return size;
  }

  Bytes record(char kind, const Bytes& body) const {
    const Bytes name = (kind + Bytes(tag == 2 ? Bytes(1, '\0') : "ata")).substr(0, tag);
    const Bytes size = write_length(body.size() + bias);
    return (tag_first ? name + size : size + name) + body + Bytes(-body.size() % align, '\0') +
           (has_crc ? big(crc((tag_first ? "" : name) + body), 4) : "") + (length == digits ? "," : "");
  }

  Bytes group(const std::vector<Bytes>& records) const {
    return record('G', (counted_groups ? little(records.size(), 2) : "") + joined(records));
  }

  Bytes file(const std::vector<Bytes>& records) const {
    const Bytes body = joined(records);
    return "\x89TOY" + file_header(body, records.size()) + body +
           (header == adler_after ? big(adler(body), 4) : "");
  }

  Bytes file_header(ByteView body, std::size_t records) const {
    if (header == body_size) return little(body.size(), 4);
    if (header == file_size) return big(body.size() + 10, 4) + big(1, 2);
    if (header == record_count) return big(records, 2);
    return header == size_and_crc ? little(body.size(), 4) + little(crc(body), 4) : "";
  }

  static Bytes joined(const std::vector<Bytes>& records) {
    Bytes all;
    for (const Bytes& one : records) all += one;
    return all;
  }

  /// Returns the number of records; `stage` is 1 after an H, and 2 once the bug is hit.
  std::size_t read_records(Cursor& in, int depth, int& stage) const {
    std::size_t records = 0;
    for (; in.more(); ++records) {
      Bytes name(tag_first ? in.take(tag) : "");
      const std::size_t size = read_length(in) - bias;
      if (!tag_first) name = in.take(tag);
      Cursor body{in.take(size)};
      in.expect(Bytes(-size % align, '\0'));
      if (has_crc) in.expect(big(crc((tag_first ? "" : name) + Bytes(body.rest)), 4));
      if (length == digits) in.expect(",");
      if (!in.ok) break;
      if (name[0] == 'H' && stage == 0) stage = 1;
      if (name[0] == 'N' && stage == 1 && size >= 5 && (depth > 0 || !needs_group)) stage = 2;
      if (name[0] != 'G') continue;
      const std::size_t claimed = counted_groups ? body.little(2) : 0;
      const std::size_t found = read_records(body, depth + 1, stage);
      in.require(body.done() && (!counted_groups || claimed == found));
    }
    return records;
  }

  bool fails(ByteView input) const {
    Cursor in{input};
    in.expect("\x89TOY");
    const ByteView claimed = in.take(file_header("", 0).size());
    const ByteView body = in.take(in.rest.size() - (header == adler_after ? 4 : 0));
    if (header == adler_after) in.expect(big(adler(body), 4));
    Cursor records{body, in.ok};
    int stage = 0;
    const std::size_t count = read_records(records, 0, stage);
    return records.done() && stage == 2 && claimed == file_header(body, count);
  }

  std::vector<Bytes> among_noise(Random& random, const Bytes& one, std::size_t noise,
                                 std::size_t longest) const {
    std::vector<Bytes> records(random.between(noise / 2, noise));
    for (Bytes& other : records) {
      const Bytes body = random.bytes(random.between(0, longest));
      other = record(random.pick("bcdefk"), body);
    }
    records.insert(records.begin() + static_cast<std::ptrdiff_t>(random.between(0, records.size())), one);
    return records;
  }

  Bytes generate(Random& random) const {
    const bool tight = width == 1;
    Bytes culprit = record('N', random.bytes(random.between(5, 40)));
    for (int depth = 0; depth < 2; ++depth)
      culprit = group(among_noise(random, culprit, tight ? 4 : 8, tight ? 16 : 50));
    std::vector<Bytes> records = among_noise(random, record('H', random.bytes(9)), 30, 60);
    for (const Bytes& later : among_noise(random, culprit, 30, 60)) records.push_back(later);
    return file(records);
  }

  Toy toy(const std::string& name) const {
    const Bytes culprit = record('N', "12345");
    return {name, [*this](Random& random) { return generate(random); },
            [*this](ByteView input) { return fails(input); },
            file({record('H', ""), needs_group ? group({culprit}) : culprit}).size()};
  }
};

}  // namespace fzt::toy

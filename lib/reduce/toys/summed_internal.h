#pragma once

#include <numeric>

#include "fzt/reduce/toys/container_internal.h"
#include "fzt/reduce/toys/text_internal.h"

namespace fzt::toy {

inline std::uint64_t total(ByteView bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), 0U,
                         [](unsigned sum, std::uint8_t byte) { return sum + byte; });
}
inline Bytes parity(ByteView bytes) {
  return {std::accumulate(bytes.begin(), bytes.end(), '\0', std::bit_xor<char>())};
}
inline Bytes crc16(ByteView bytes) {
  unsigned sum = 0xffff;
  for (const std::uint8_t byte : bytes) {
    sum ^= byte << 8;
    for (int bit = 0; bit < 8; ++bit) sum = (sum & 0x8000) != 0 ? sum << 1 ^ 0x1021 : sum << 1;
  }
  return big(sum, 2);
}

/// `inner` inside what `wrap` adds: `header` bytes before it, and perhaps some after.
inline Toy wrapped(const std::string& name, const Toy& inner, std::size_t header,
                   const std::function<Bytes(ByteView)>& wrap) {
  const std::size_t added = wrap("").size();
  const auto fails = [=](ByteView input) {
    if (input.size() < added) return false;
    const ByteView payload = input.substr(header, input.size() - added);
    return input == wrap(payload) && inner.fails(payload);
  };
  return {name, [=](Random& random) { return wrap(inner.generate(random)); }, fails, inner.smallest + added,
          4000};
}

/// Frames of a mark, a kind, a length, a payload and a sum of all but the mark. The bug: kind 7 holds "bad".
inline Toy frames_toy(const std::string& name, const std::function<Bytes(ByteView)>& sum) {
  const auto frame = [=](std::size_t kind, ByteView payload) {
    const Bytes summed = big(kind, 1) + big(payload.size(), 1) + Bytes(payload);
    return '\x7e' + summed + sum(summed);
  };
  const auto generate = [=](Random& random) {
    const Bytes before = random.bytes(random.between(0, 60));
    return mixed_in(random, frame(7, before + "bad" + random.bytes(40)), 20, "", [&] {
      const std::size_t kind = random.between(1, 5);
      return frame(kind, random.bytes(random.between(0, 60)));
    });
  };
  const auto fails = [=](ByteView input) {
    Cursor in{input};
    bool found = false;
    while (in.more()) {
      Cursor ahead = in;
      const std::size_t kind = ahead.big(2) & 0xff;
      const ByteView payload = ahead.take(ahead.big(1));
      in.expect(frame(kind, payload));
      found |= kind == 7 && contains(payload, "bad");
    }
    return found && in.ok;
  };
  return {name, generate, fails, frame(7, "bad").size()};
}

inline std::vector<Toy> summed_toys() {
  const Toy records = Container{}.toy("");
  const Toy json = text_toys()[0];
  const Container file{.header = Container::size_and_crc};
  const auto sum8 = [](ByteView bytes) { return big(total(bytes), 1); };
  return {
      frames_toy("frames_sum8", sum8),
      frames_toy("frames_parity", parity),
      frames_toy("frames_crc16", crc16),
      wrapped("records_sum8", records, 0, [=](ByteView rest) { return Bytes(rest) + sum8(rest); }),
      wrapped(
          "records_sum32", records, 10,
          [](ByteView rest) { return "V1" + little(total(rest), 4) + little(rest.size(), 4) + Bytes(rest); }),
      wrapped("text_crc16", json, 4,
              [](ByteView rest) {
                const Bytes summed = big(rest.size(), 2) + Bytes(rest);
                return "\xaa\x55" + summed + crc16(summed);
              }),
      wrapped("text_in_record", json, 15,
              [=](ByteView rest) { return file.file({file.record('J', Bytes(rest))}); }),
  };
}

}  // namespace fzt::toy

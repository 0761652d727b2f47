#pragma once

#include <algorithm>
#include <array>

#include "fzt/reduce/toys/container_internal.h"
#include "fzt/reduce/toys/toy_internal.h"

namespace fzt::toy {

/// Keys whose low bits say what follows. The bug: field 2 of four bytes or more, in field 3, in field 3.
inline bool keyed_message_fails(Cursor& in, int depth) {
  bool fails = false;
  while (in.more()) {
    const std::uint64_t key = in.varint();
    const std::uint64_t shape = key & 7;
    in.require(key >= 8 && (shape <= 2 || shape == 5));
    Cursor body{in.take(shape == 2 ? in.varint() : shape == 1 ? 8 : shape == 5 ? 4 : 0)};
    if (shape == 0) in.varint();
    if (key == (2 << 3 | 2) && depth >= 2 && body.rest.size() >= 4) fails = true;
    if (key == (3 << 3 | 2)) fails |= keyed_message_fails(body, depth + 1);
    in.require(body.ok);
  }
  return fails && in.ok;
}

inline Bytes keyed_fields(Random& random, std::size_t count) {
  Bytes fields;
  while (count-- > 0) {
    const std::size_t number = random.between(4, 17);
    const std::size_t shape = std::array{0, 2, 0, 2, 5, 2, 1}[number % 7];
    const Bytes text = random.word(0, 30);
    fields += varint(number << 3 | shape);
    fields += shape == 0   ? varint(random.between(0, 70000))
              : shape == 2 ? varint(text.size()) + text
                           : random.bytes(shape == 1 ? 8 : 4);
  }
  return fields;
}

inline Toy keyed_toy() {
  const auto generate = [](Random& random) {
    Bytes message = "\x12\x09" + random.word(9, 9);
    for (int depth = 0; depth < 4; ++depth) {
      message.insert(0, keyed_fields(random, depth == 3 ? 25 : 5));
      message += keyed_fields(random, depth == 3 ? 25 : 5);
      if (depth < 3) message.insert(0, "\x1a" + varint(message.size()));
    }
    return message;
  };
  const auto fails = [](ByteView input) {
    Cursor in{input};
    return keyed_message_fails(in, 0);
  };
  return {"keyed", generate, fails, 10};
}

/// A count, then items of `size` bytes. The bug: an item that starts with "!?".
inline Toy array_toy(std::size_t size) {
  const auto generate = [=](Random& random) {
    const std::size_t count = random.between(100, 200);
    Bytes items = random.bytes(count * size);
    return "ARR" + little(count, 2) + items.replace(random.between(0, count - 1) * size, 2, "!?") + "end";
  };
  const auto fails = [=](ByteView input) {
    Cursor in{input};
    in.expect("ARR");
    bool found = false;
    for (std::size_t count = in.little(2); count > 0 && in.ok; --count)
      found |= in.take(size).starts_with("!?");
    return found && in.skip("end") && in.done();
  };
  return {"array" + std::to_string(size), generate, fails, 8 + size};
}

/// A size, a name, then counted pairs whose two lengths differ in width. The bug: the key "id" with a value.
inline Toy pairs_toy() {
  const auto generate = [](Random& random) {
    const Bytes name = random.word(10, 30);
    const std::size_t count = random.between(8, 16);
    const std::size_t culprit = random.between(0, count - 1);
    Bytes body = big(name.size(), 1) + name + big(count, 1);
    for (std::size_t i = 0; i < count; ++i) {
      const Bytes key = i == culprit ? "id" : random.word();
      const Bytes value = random.bytes(random.between(1, 60));
      body.append(big(key.size(), 1)).append(key).append(big(value.size(), 2)).append(value);
    }
    return "KV" + big(body.size(), 4) + body;
  };
  const auto fails = [](ByteView input) {
    Cursor in{input};
    in.expect("KV");
    in.require(in.big(4) + 6 == input.size());
    in.take(in.big(1));
    bool found = false;
    for (std::size_t count = in.big(1); count > 0; --count) {
      const ByteView key = in.take(in.big(1));
      found |= !in.take(in.big(2)).empty() && key == "id";
    }
    return found && in.done();
  };
  return {"pairs", generate, fails, 14};
}

/// A table of kinds, offsets and sizes, then the members. The bug: a member of kind 7 that holds "bad".
inline Toy directory_toy() {
  const auto generate = [](Random& random) {
    const std::size_t count = random.between(10, 20);
    const std::size_t culprit = random.between(0, count - 1);
    Bytes table = "PAK!" + little(count, 4);
    Bytes members;
    for (std::size_t i = 0; i < count; ++i) {
      Bytes member = random.bytes(random.between(10, 200));
      if (i == culprit) member.insert(5, "bad");
      table += little(i == culprit ? 7 : 1, 2) + little(8 + 10 * count + members.size(), 4) +
               little(member.size(), 4);
      members += member;
    }
    return table + members;
  };
  const auto fails = [](ByteView input) {
    Cursor in{input};
    in.expect("PAK!");
    const std::size_t count = in.little(4);
    bool found = false;
    for (std::size_t i = 0; i < count && in.ok; ++i) {
      const std::size_t kind = in.little(2);
      Cursor member{input};
      in.require(member.take(in.little(4)).size() >= 8 + 10 * count);
      found |= member.take(in.little(4)).find("bad") != ByteView::npos && kind == 7;
      in.require(member.ok);
    }
    return found && in.ok;
  };
  return {"directory", generate, fails, 21};
}

/// Strings with decimal lengths, integers, lists and dictionaries. The bug: the key "id" with a list.
inline bool bencoded_fails(Cursor& in) {
  bool fails = false;
  const auto text = [&] {
    const std::size_t size = in.decimal();
    in.expect(":");
    return in.take(size);
  };
  if (in.skip("i")) {
    in.decimal();
    in.expect("e");
  } else if (const bool keyed = in.skip("d"); keyed || in.skip("l")) {
    while (in.ok && !in.skip("e")) {
      fails |= keyed && text() == "id" && in.rest.starts_with("l");
      fails |= bencoded_fails(in);
    }
  } else {
    text();
  }
  return fails;
}

inline Toy bencode_toy() {
  const auto generate = [](Random& random) {
    const auto text = [&](std::size_t longest) {
      const Bytes word = random.word(1, longest);
      return std::to_string(word.size()) + ":" + word;
    };
    const auto members = [&] {
      Bytes all;
      for (std::size_t count = random.between(2, 5); count > 0; --count) {
        all += text(8);
        all += count % 2 == 0 ? text(40) : "i" + std::to_string(random.between(0, 999)) + "e";
      }
      return all;
    };
    Bytes value = "2:idl" + members() + "e";
    for (int depth = 0; depth < 3; ++depth) {
      value.insert(0, "d" + members());
      value += members() + "e";
      if (depth < 2) value.insert(0, text(8));
    }
    return value;
  };
  const auto fails = [](ByteView input) {
    Cursor in{input};
    return bencoded_fails(in) && in.done();
  };
  return {"bencode", generate, fails, 8};
}

/// Three words in order, anywhere.
inline Toy scattered_words_toy(std::size_t size) {
  const auto generate = [=](Random& random) {
    Bytes input;
    for (const char* word : {"LOAD", "SWAP", "STORE", ""})
      input += random.bytes(random.between(0, size / 2)) + word;
    return input;
  };
  const auto fails = [](ByteView input) {
    return input.find("STORE", input.find("SWAP", input.find("LOAD"))) != ByteView::npos;
  };
  return {"scattered_words", generate, fails, 13};
}

inline std::vector<Toy> binary_toys() {
  using C = Container;
  return {
      C{.header = C::body_size}.toy("tlv16"),
      C{.width = 1}.toy("tlv8"),
      C{.width = 1, .tag_first = false, .bias = 1, .needs_group = true}.toy("ltv8"),
      C{.length = C::big_endian, .tag = 2, .bias = 4, .header = C::file_size}.toy("inclusive16"),
      C{.length = C::big_endian, .tag = 2, .align = 4, .header = C::record_count}.toy("attributes"),
      C{.length = C::big_endian, .width = 4, .tag = 4, .tag_first = false, .has_crc = true}.toy("crc_chunks"),
      C{.width = 4, .has_crc = true, .header = C::size_and_crc, .needs_group = true}.toy("nested_crc"),
      C{.width = 4, .tag = 4, .align = 2, .header = C::body_size, .needs_group = true}.toy("padded_chunks"),
      C{.length = C::big_endian, .width = 4, .tag = 4, .tag_first = false, .bias = 8, .needs_group = true}
          .toy("boxes"),
      C{.width = 8, .tag = 4, .align = 8, .header = C::adler_after}.toy("wide"),
      C{.length = C::big_endian, .width = 3, .needs_group = true}.toy("tlv24"),
      C{.length = C::leb128, .header = C::body_size, .needs_group = true}.toy("varint"),
      C{.length = C::der, .needs_group = true}.toy("der"),
      C{.length = C::digits, .needs_group = true}.toy("netstrings"),
      C{.header = C::record_count, .counted_groups = true, .needs_group = true}.toy("counted_groups"),
      keyed_toy(),
      array_toy(4),
      array_toy(7),
      pairs_toy(),
      directory_toy(),
      bencode_toy(),
      scattered_words_toy(1 << 15),
  };
}

}  // namespace fzt::toy

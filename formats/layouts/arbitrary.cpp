// Rust's arbitrary crate, reading a tuple with arbitrary_take_rest: data from the front, and the length of
// each sequence from the back. The last argument, if it is a sequence, takes the rest.
#include <fmt/core.h>

#include <bit>

#include "fzt/base/utf8_internal.h"
#include "fzt/formats/layouts/layouts_internal.h"

namespace fzt {
namespace {

/// What a []byte stands for. A Vec has no length: an odd byte comes before each element.
enum class RustBytes { slice, vec };

/// The bytes that a length occupies when `total` remain, its own included.
std::size_t length_field_size(std::size_t total) { return total <= 0x100 ? 1 : total <= 0x10001 ? 2 : 4; }

/// Only as many of them count as the largest possible length needs.
std::size_t significant_bytes(std::size_t largest) { return (std::bit_width(largest) + 7) / 8; }

template <RustBytes kind>
Bytes write_arbitrary(const Values& values) {
  Bytes front;
  // For each sequence that needs a length: where it starts in `front`, and its size.
  std::vector<std::pair<std::size_t, std::size_t>> measured;
  for (const Value& value : values) {
    if (value.type == Type::string && !is_utf8(value.data)) {
      throw Unrepresentable(fmt::format("argument {} is not valid UTF-8, which a Rust string must be",
                                        &value - values.data() + 1));
    }
    if (!is_sequence(value.type)) {
      front += scalar_bytes(value, ByteOrder::little);
    } else if (kind == RustBytes::vec && value.type == Type::bytes) {
      for (const char byte : value.data) front += {'\1', byte};
      front += '\0';
    } else {
      if (&value != &values.back()) measured.emplace_back(front.size(), value.data.size());
      front += value.data;
    }
  }
  // A length's width depends on all that is unread at its turn, so the last one is written first.
  std::ranges::reverse(measured);
  for (const auto& [start, size] : measured) {
    const std::size_t unread = front.size() - start;
    std::size_t width = 1;
    while (length_field_size(unread + width) != width) width *= 2;
    Bytes field = store_uint(size, significant_bytes(unread), ByteOrder::big);
    field.resize(width);
    front += field;
  }
  return front;
}

std::size_t take_arbitrary_length(ByteView& bytes) {
  const ByteView field = take_back(bytes, length_field_size(bytes.size()));
  return load_uint(field.substr(0, significant_bytes(bytes.size())), ByteOrder::big) % (bytes.size() + 1);
}

template <RustBytes kind>
Values read_arbitrary(ByteView bytes, const Types& types) {
  const auto take_number = [&](std::size_t size) {
    return load_uint(take_front(bytes, size), ByteOrder::little);
  };
  Values values;
  for (const Type type : types) {
    Value value = Value::of_bits(type, take_number(width_of(type)));
    if (kind == RustBytes::vec && type == Type::bytes) {
      while ((take_number(1) & 1) != 0) value.data += static_cast<char>(take_number(1));
    } else if (is_sequence(type)) {
      std::size_t length = values.size() + 1 == types.size() ? bytes.size() : take_arbitrary_length(bytes);
      if (type == Type::string) length = valid_utf8_prefix(bytes.substr(0, length)).size();
      value.data = take_front(bytes, length);
    }
    values.push_back(std::move(value));
  }
  return values;
}

}  // namespace

Layout arbitrary_layout() {
  return {"arbitrary", write_arbitrary<RustBytes::slice>, read_arbitrary<RustBytes::slice>};
}

Layout arbitrary_vec_layout() {
  return {"arbitrary-vec", write_arbitrary<RustBytes::vec>, read_arbitrary<RustBytes::vec>};
}

}  // namespace fzt

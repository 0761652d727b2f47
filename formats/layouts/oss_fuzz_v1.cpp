// OSS-Fuzz's compile_native_go_fuzzer: arguments front to back, and no call at all if the bytes run out.
#include <fmt/core.h>

#include "fzt/formats/layouts/layouts_internal.h"

namespace fzt {
namespace {

constexpr std::size_t kV1LengthSize = 4;
constexpr std::size_t kV1LastStringOffset = 2'000'000;
/// What a length of zero stands for in a []byte.
constexpr std::size_t kV1DefaultLength = 30;

/// Such a value is followed by a byte that is even for little-endian.
bool has_order_byte(Type type) { return width_of(type) == 2 || width_of(type) == 8 || type == Type::float32; }

Bytes v1_scalar(const Value& value) {
  if (value.type == Type::boolean) return store_uint(value.bits ^ 1, 1, ByteOrder::big);
  return scalar_bytes(value, ByteOrder::big) + (has_order_byte(value.type) ? "\1" : "");
}

Bytes write_oss_fuzz_v1(const Values& values) {
  // A length must have a byte after it.
  const bool padded = !values.empty() && is_sequence(values.back().type) && values.back().data.empty();
  std::size_t total = padded ? 1 : 0;
  for (const Value& value : values) {
    total += is_sequence(value.type) ? kV1LengthSize + value.data.size() : v1_scalar(value).size();
  }
  Bytes out;
  out.reserve(total);
  for (const Value& value : values) {
    if (!is_sequence(value.type)) {
      out += v1_scalar(value);
      continue;
    }
    // A []byte's length is reduced modulo the bytes left, which is the only way to an empty one.
    const std::size_t left = total - out.size() - kV1LengthSize;
    const bool empty_slice = value.type == Type::bytes && value.data.empty();
    out += store_uint(empty_slice ? 2 * left : value.data.size(), kV1LengthSize, ByteOrder::big);
    out += value.data;
  }
  out.resize(total);
  return out;
}

Values read_oss_fuzz_v1(ByteView bytes, const Types& types) {
  const std::size_t total = bytes.size();
  Values values;
  const auto take = [&](std::size_t size, std::size_t least_left = 0) {
    if (std::max(size, least_left) > bytes.size()) {
      throw Unrepresentable(fmt::format(
          "too short for argument {} in oss-fuzz-v1, so the target is never called", values.size() + 1));
    }
    return take_front(bytes, size);
  };
  for (const Type type : types) {
    if (is_sequence(type)) {
      std::size_t length = load_uint(take(kV1LengthSize, kV1LengthSize + 1), ByteOrder::big);
      if (type == Type::bytes) {
        if (length == 0) length = kV1DefaultLength;
        if (length != bytes.size()) length %= bytes.size();
      } else if (total - bytes.size() > kV1LastStringOffset) {
        throw Unrepresentable(fmt::format("argument {} is a string, and oss-fuzz-v1 reads none after byte {}",
                                          values.size() + 1, kV1LastStringOffset));
      }
      values.push_back({type, 0, Bytes(take(length))});
    } else {
      const ByteView digits = take(width_of(type));
      const bool little = has_order_byte(type) && (take(1)[0] & 1) == 0;
      const std::uint64_t bits = load_uint(digits, little ? ByteOrder::little : ByteOrder::big);
      values.push_back(Value::of_bits(type, type == Type::boolean ? ~bits : bits));
    }
  }
  return values;
}

}  // namespace

Layout oss_fuzz_v1_layout() { return {"oss-fuzz-v1", write_oss_fuzz_v1, read_oss_fuzz_v1}; }

}  // namespace fzt

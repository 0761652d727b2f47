#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fzt {

/// Raw bytes: any values, no encoding.
using Bytes = std::string;
using ByteView = std::string_view;

enum class ByteOrder : std::uint8_t { little, big };

/// Reads all of `bytes` (at most 8) as an unsigned integer.
inline std::uint64_t load_uint(ByteView bytes, ByteOrder order) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = value << 8 | static_cast<std::uint8_t>(bytes[order == ByteOrder::big ? i : bytes.size() - 1 - i]);
  }
  return value;
}

/// The low `width` bytes of `value`.
inline Bytes store_uint(std::uint64_t value, std::size_t width, ByteOrder order) {
  Bytes bytes(width, '\0');
  for (std::size_t i = 0; i < width; ++i, value >>= 8) {
    bytes[order == ByteOrder::big ? width - 1 - i : i] = static_cast<char>(value);
  }
  return bytes;
}

}  // namespace fzt

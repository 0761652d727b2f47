#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace fzt {

inline constexpr std::string_view kEscapedControls = "\a\b\f\n\r\t\v\\";
inline constexpr std::string_view kEscapeLetters = "abfnrtv\\";
inline constexpr std::string_view kHexDigits = "0123456789abcdef";
/// Output is gathered in a buffer of this many input bytes, so that the inner loops check no capacity.
inline constexpr std::size_t kQuoteChunk = 4096;

inline std::uint8_t octet(char c) { return static_cast<std::uint8_t>(c); }

}  // namespace fzt

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "fzt/corpus/value.h"

/// Inputs as plain text. Every line ends in a newline and is safe on a terminal; markup is not escaped.
namespace fzt {

/// Offset, sixteen bytes in hex, and their characters. After `limit` bytes a last line counts the rest.
std::string hex_dump(ByteView bytes, std::size_t limit = SIZE_MAX);

/// One value a line, as Go writes it, after its name if there are `names`. A string or []byte is cut after
/// `limit` bytes, and the line says so.
std::string value_list(const Values& values, std::size_t limit = SIZE_MAX,
                       const std::vector<std::string>& names = {});

}  // namespace fzt

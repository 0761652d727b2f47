#include "fzt/output/values.h"

#include <fmt/core.h>

#include "fzt/base/hash.h"
#include "fzt/base/text.h"
#include "fzt/formats/go/go_v1.h"

namespace fzt {

std::string hex_dump(ByteView bytes, std::size_t limit) {
  constexpr std::size_t row_size = 16;
  const ByteView shown = bytes.substr(0, limit);
  std::string out;
  for (std::size_t offset = 0; offset < shown.size(); offset += row_size) {
    const ByteView row = shown.substr(offset, row_size);
    std::string hex = to_hex(row);
    hex.resize(2 * row_size, ' ');
    out += fmt::format("{:08x}", offset);
    for (std::size_t i = 0; i < row_size; ++i) out.append(i % 8 == 0 ? "  " : " ").append(hex, 2 * i, 2);
    out += "  |";
    for (const char c : row) out += c >= ' ' && c <= '~' ? c : '.';
    out += "|\n";
  }
  if (shown.size() < bytes.size())
    out += fmt::format("... {}\n", counted(bytes.size() - shown.size(), "more byte"));
  return out;
}

std::string value_list(const Values& values, std::size_t limit, const std::vector<std::string>& names) {
  std::string out;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value& value = values[i];
    if (i < names.size()) out += printable(names[i]) + " = ";
    out += go_literal({value.type, value.bits, value.data.substr(0, limit)});
    if (value.data.size() > limit) out += " ... " + counted(value.data.size() - limit, "more byte");
    out += '\n';
  }
  return out;
}

}  // namespace fzt

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fzt/corpus/format.h"

namespace fzt {

/// How a harness cuts one byte string into typed arguments. Use it through pack and unpack.
struct Layout {
  std::string_view name;
  Bytes (*write)(const Values& values);
  Values (*read)(ByteView bytes, const Types& types);
};

/// `plain` comes first.
std::span<const Layout> all_layouts();
/// One string or []byte, as it is.
const Layout& plain_layout();
/// Throws Error, naming the choices.
const Layout& find_layout(std::string_view name);
std::vector<std::string> layout_names();

/// Bytes that unpack to exactly `values`, which is checked. Throws Unrepresentable.
Bytes pack(const Layout& layout, const Values& values);
/// What the harness would pass to the target. Throws Unrepresentable if it would not call it.
Values unpack(const Layout& layout, ByteView bytes, const Types& types);

}  // namespace fzt

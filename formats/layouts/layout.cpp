#include "fzt/formats/layouts/layout.h"

#include <fmt/format.h>

#include "fzt/corpus/limits.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/formats/layouts/layouts_internal.h"

namespace fzt {
namespace {

void require_one_sequence(const Types& types) {
  if (is_one_sequence(types)) return;
  const std::vector<std::string> names = layout_names();
  throw Unrepresentable(fmt::format("the arguments ({}) are not one string or []byte; choose a --layout: {}",
                                    format_types(types), fmt::join(names.begin() + 1, names.end(), ", ")));
}

Bytes write_plain(const Values& values) {
  require_one_sequence(types_of(values));
  return values.front().data;
}

Values read_plain(ByteView bytes, const Types& types) {
  require_one_sequence(types);
  Values values;
  values.push_back({types.front(), 0, Bytes(bytes)});
  return values;
}

void require_argument_count(std::size_t count) {
  if (count > kMaxLayoutArguments) {
    throw Unrepresentable(
        fmt::format("{} arguments, and the limit for a layout is {}", count, kMaxLayoutArguments));
  }
}

}  // namespace

std::span<const Layout> all_layouts() {
  static const Layout layouts[] = {{"plain", write_plain, read_plain},
                                   oss_fuzz_v1_layout(),
                                   oss_fuzz_v2_layout(),
                                   fdp_layout(),
                                   arbitrary_layout(),
                                   arbitrary_vec_layout()};
  return layouts;
}

const Layout& plain_layout() { return all_layouts().front(); }

std::vector<std::string> layout_names() {
  std::vector<std::string> names;
  for (const Layout& layout : all_layouts()) names.emplace_back(layout.name);
  return names;
}

const Layout& find_layout(std::string_view name) {
  const auto found = std::ranges::find(all_layouts(), name, &Layout::name);
  if (found == all_layouts().end()) {
    throw Error(
        fmt::format("'{}' is not a layout; the choices are {}", name, fmt::join(layout_names(), ", ")));
  }
  return *found;
}

Bytes pack(const Layout& layout, const Values& values) {
  require_argument_count(values.size());
  Bytes bytes = layout.write(values);
  if (&layout == &plain_layout()) return bytes;
  const Values again = layout.read(bytes, types_of(values));
  const auto changed = std::ranges::mismatch(values, again).in1;
  if (changed != values.end()) {
    throw Unrepresentable(fmt::format(
        "{} cannot represent argument {}, {}", layout.name, changed - values.begin() + 1,
        is_sequence(changed->type) ? std::string(type_name(changed->type)) : go_literal(*changed)));
  }
  return bytes;
}

Values unpack(const Layout& layout, ByteView bytes, const Types& types) {
  require_argument_count(types.size());
  return layout.read(bytes, types);
}

}  // namespace fzt

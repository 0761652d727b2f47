#include "fzt/formats/layouts/layout.h"

/// Whatever a layout unpacks, it can pack; pack itself checks the round trip, and throws if it fails.
/// The input is a count, that many types, and the bytes.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(data[index]); };
  if (size == 0) return 0;
  fzt::Types types(1 + byte(0) % 8);
  if (size <= types.size()) return 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    types[i] = static_cast<fzt::Type>(byte(1 + i) % (static_cast<int>(fzt::Type::float64) + 1));
  }
  for (const fzt::Layout& layout : fzt::all_layouts()) {
    fzt::Values values;
    try {
      values = fzt::unpack(layout, fzt::ByteView(data, size).substr(1 + types.size()), types);
    } catch (const fzt::Unrepresentable&) {
      continue;
    }
    fzt::pack(layout, values);
  }
  return 0;
}

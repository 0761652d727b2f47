#pragma once

#include <algorithm>

#include "fzt/formats/layouts/layout.h"

namespace fzt {

Layout oss_fuzz_v1_layout();
Layout oss_fuzz_v2_layout();
Layout fdp_layout();
Layout arbitrary_layout();
Layout arbitrary_vec_layout();

/// Each removes up to `size` bytes from one end of `bytes`.
inline ByteView take_front(ByteView& bytes, std::size_t size) {
  const ByteView front = bytes.substr(0, size);
  bytes.remove_prefix(front.size());
  return front;
}
inline ByteView take_back(ByteView& bytes, std::size_t size) {
  const ByteView back = bytes.substr(bytes.size() - std::min(size, bytes.size()));
  bytes.remove_suffix(back.size());
  return back;
}

inline Bytes scalar_bytes(const Value& value, ByteOrder order) {
  return store_uint(value.bits, width_of(value.type), order);
}

}  // namespace fzt

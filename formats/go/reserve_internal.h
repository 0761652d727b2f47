#pragma once

#include <sys/mman.h>

#include <memory>

#include "fzt/base/bytes.h"

namespace fzt {

/// Reserves, and asks for huge pages: for a large value, page faults cost as much as the quoting.
inline void reserve_large(Bytes& bytes, std::size_t size) {
  constexpr std::size_t huge_page = 2 << 20;
  bytes.reserve(size);
  void* start = bytes.data();
  if (size >= 8 * huge_page && std::align(huge_page, huge_page, start, size) != nullptr) {
    madvise(start, size / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

}  // namespace fzt

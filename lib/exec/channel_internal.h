#pragma once

#include <sys/socket.h>

#include <cstdint>

#include "fzt/base/bytes.h"
#include "fzt/base/descriptor.h"

namespace fzt {

/// Two connected sockets of `type`.
struct SocketPair {
  explicit SocketPair(int type);
  Descriptor ours;
  Descriptor theirs;
};

/// A memory file of `size` bytes.
Descriptor memory_file(std::uint64_t size);
void write_at(const Descriptor& file, ByteView bytes, std::uint64_t offset);

}  // namespace fzt

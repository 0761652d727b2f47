#include <sys/mman.h>

#include "fzt/base/error.h"
#include "fzt/exec/channel_internal.h"

namespace fzt {

SocketPair::SocketPair(int type) {
  int ends[2];
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0) throw_errno("cannot start the target");
  ours = Descriptor(ends[0]);
  theirs = Descriptor(ends[1]);
}

Descriptor memory_file(std::uint64_t size) {
  Descriptor file(memfd_create("fzt-input", MFD_CLOEXEC));
  if (!file || ftruncate(file.get(), static_cast<off_t>(size)) != 0)
    throw_errno("cannot share memory with the target");
  return file;
}

void write_at(const Descriptor& file, ByteView bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const ssize_t put = pwrite(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (put < 0) throw_errno("cannot share memory with the target");
    bytes.remove_prefix(put);
    offset += put;
  }
}

}  // namespace fzt

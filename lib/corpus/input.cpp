#include "fzt/corpus/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>

#include "fzt/base/descriptor.h"
#include "fzt/base/error.h"
#include "fzt/base/file.h"
#include "fzt/corpus/limits.h"

namespace fzt {
namespace {

class MemoryStore : public Store {
 public:
  explicit MemoryStore(Bytes bytes) : bytes_(std::move(bytes)) {}
  Bytes read(std::uint64_t, std::uint64_t size, const std::string&) const override {
    return bytes_.substr(0, size);
  }

 private:
  Bytes bytes_;
};

void require_within_limit(std::uint64_t size, const std::string& path) {
  if (size > kMaxInputBytes) {
    throw Error(fmt::format("{}: larger than {} MiB, the limit for one input", path, kMaxInputBytes >> 20));
  }
}

/// Opening does not wait, even if the path is a FIFO.
Descriptor open_input(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) throw_errno(path);
  return file;
}

}  // namespace

std::string reason_for(const std::string& path, const std::exception& error) {
  const std::string_view message = error.what();
  return std::string(message.starts_with(path + ": ") ? message.substr(path.size() + 2) : message);
}

Input stream_input(int fd, const std::string& name) {
  Bytes bytes = read_all(fd, name, kMaxInputBytes + 1);
  require_within_limit(bytes.size(), name);
  return {.path = name, .size = bytes.size(), .store = std::make_shared<MemoryStore>(std::move(bytes))};
}

Input file_input(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) throw_errno(path);
  if (S_ISDIR(info.st_mode)) throw_errno(path, EISDIR);
  if (S_ISREG(info.st_mode)) return {.path = path, .size = static_cast<std::uint64_t>(info.st_size)};

  // A FIFO that has never had a writer is not ready, yet reads as empty.
  const Descriptor stream = open_input(path);
  pollfd request{.fd = stream.get(), .events = POLLIN};
  const bool ready = poll(&request, 1, 500) > 0;
  fcntl(stream.get(), F_SETFL, 0);
  Input input = stream_input(stream.get(), path);
  if (!ready && input.size == 0) throw Error(path + ": nothing is writing to this pipe");
  return input;
}

Bytes read_input(const Input& input) {
  require_within_limit(input.size, input.path);
  if (input.store) return input.store->read(input.member, input.size, input.path);
  Bytes bytes = read_all(open_input(input.path).get(), input.path, kMaxInputBytes + 1);
  require_within_limit(bytes.size(), input.path);
  return bytes;
}

Bytes read_head(const Input& input) {
  constexpr std::uint64_t length = 256;
  if (input.store) return input.store->read(input.member, std::min(input.size, length), input.path);
  return read_all(open_input(input.path).get(), input.path, length);
}

}  // namespace fzt

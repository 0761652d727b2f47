#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "fzt/base/bytes.h"

namespace fzt {

class Format;

/// Holds inputs that have no file of their own.
class Store {
 public:
  virtual ~Store() = default;
  /// The first `size` bytes of a member. Thread-safe. Throws Error, naming `path`.
  virtual Bytes read(std::uint64_t member, std::uint64_t size, const std::string& path) const = 0;
};

/// Where an input is. Its contents are read on demand.
struct Input {
  /// Spelled from what the user typed. A zip member is `x.zip/member`.
  std::string path;
  std::uint64_t size = 0;
  /// The format of most files beside it, where that is known.
  const Format* neighbours = nullptr;
  std::shared_ptr<const Store> store;
  std::uint64_t member = 0;

  /// Whether `path` is only a label, as for a zip member or what was read from a pipe.
  bool in_archive() const { return store != nullptr; }
};

/// Something that was passed over, and that the user may have meant as an input.
struct Skipped {
  std::string path, reason;
};

/// An error's message without the "PATH: " that starts it.
std::string reason_for(const std::string& path, const std::exception& error);

struct Listing {
  std::vector<Input> inputs;
  std::vector<Skipped> skipped;
};

/// The file at `path`, whatever it holds. A pipe or a device is read at once. Throws Error.
Input file_input(const std::string& path);
/// Reads `fd` to its end, and calls the result `name`.
Input stream_input(int fd, const std::string& name);

/// Thread-safe. Throws Error naming the file, as when it is unreadable or above kMaxInputBytes.
Bytes read_input(const Input& input);
/// Enough of the start to recognize a format.
Bytes read_head(const Input& input);

}  // namespace fzt

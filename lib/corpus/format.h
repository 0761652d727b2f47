#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fzt/base/error.h"
#include "fzt/corpus/value.h"

namespace fzt {

class Format;

/// The values cannot be written in this form, or the bytes hold no such values. The message is the reason
/// alone; the caller knows the file.
class Unrepresentable : public Error {
 public:
  using Error::Error;
};

/// A decoded input.
struct Entry {
  const Format* format = nullptr;
  /// A raw input is one []byte.
  Values values;
  /// What each value is called, in a format that names them.
  std::vector<std::string> names;
  /// The file it came from, in a format that holds more than the values.
  Bytes envelope;

  /// Its one value is all the bytes that a target reads, which a layout may cut into arguments.
  bool is_byte_string = false;
};

struct DecodeOptions {
  /// Read as this format rather than recognizing one.
  const Format* format = nullptr;
  /// The types of a .ktest file's objects; without them each is a []byte. Other formats ignore this.
  Types types;
  /// Take only the .ktest object of this name.
  std::string object;
};

/// What a format may put in a file's name.
struct Naming {
  /// Counts up within a folder.
  std::size_t number = 0;
  /// The name of the file that the entry came from.
  std::string_view origin;
  /// Only characters that Windows and artifact stores take.
  bool portable = false;
};

/// One way to keep an input in a file.
class Format {
 public:
  virtual ~Format() = default;

  virtual std::string_view name() const = 0;
  /// Whether a file is one byte string, as it stands.
  virtual bool is_raw() const { return false; }
  /// Whether a file that starts with `head` claims to be in this format.
  virtual bool recognizes(ByteView /*head*/) const { return false; }

  /// Throws Error, naming `path` and the place in it.
  virtual Entry decode(Bytes contents, std::string_view path, const DecodeOptions& options) const = 0;
  /// Keeps what `like` holds besides its values. Throws Unrepresentable.
  virtual Bytes encode(const Values& values, const Entry& like) const = 0;

  /// The name that the engine would give this file.
  virtual std::string file_name(ByteView encoded, const Naming& naming) const = 0;
  /// One more than the Naming::number in a name of this format, or 0.
  virtual std::size_t number_after(std::string_view /*file_name*/) const { return 0; }
  /// Why the engine will not use all of this entry, or nothing.
  virtual std::string_view caveat(const Values& /*values*/) const { return {}; }
};

}  // namespace fzt

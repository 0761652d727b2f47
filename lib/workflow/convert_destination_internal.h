#pragma once

#include <map>
#include <memory>
#include <span>

#include "fzt/corpus/format.h"
#include "fzt/corpus/value.h"
#include "fzt/workflow/convert.h"

namespace fzt {

/// An input that is ready to be written, and where its fate is recorded.
struct EncodedInput {
  Bytes bytes;
  Fingerprint fingerprint;
  ConvertedInput* record = nullptr;
};

/// Where converted inputs go. Failing to write throws Error.
class Destination {
 public:
  virtual ~Destination() = default;

  /// Writes those that it has not seen, and completes each record. Records must stay where they are.
  void add(std::span<EncodedInput> batch);
  /// Called unless the work was interrupted or nothing was converted.
  virtual void finish() {}

 protected:
  /// Sets each record's output and status.
  virtual void write(std::span<EncodedInput* const> fresh) = 0;

  /// What the destination holds, and the record of how it got there.
  std::map<Fingerprint, const ConvertedInput*> held_;
};

/// Chooses by the output's name, and checks that it can be written. `format` is null for go-add. `one_file`
/// says that the source is a single file, which makes an output that is not plainly a folder a file.
std::unique_ptr<Destination> open_destination(const ConvertOptions& options, const Format* format,
                                              bool one_file, const Monitor& monitor);

}  // namespace fzt

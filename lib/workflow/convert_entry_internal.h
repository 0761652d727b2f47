#pragma once

#include <memory>

#include "fzt/workflow/convert_destination_internal.h"
#include "fzt/workflow/subject.h"

namespace fzt {

/// Turns one input into the bytes of the output format.
class EntryConverter {
 public:
  /// `format` is null for go-add. `judge` is the target that chooses the layout, if that is `auto`.
  EntryConverter(const RunOptions& options, Types types, const Format* format, Subject* judge);

  struct Result {
    Bytes bytes;
    /// What the user should know about it.
    std::string caveat;
  };
  /// Thread-safe, given one thread per `worker`. If there is no result, `record` says why.
  std::optional<Result> convert(const Input& input, ConvertedInput& record, unsigned worker) const;

 private:
  bool writes_raw() const { return format_ != nullptr && format_->is_raw(); }
  /// What the output file holds: for a raw format, one []byte.
  Values output_values(const Entry& entry, Values values, const Layout& layout) const;
  Values values_that_fail(const Entry& entry, ConvertedInput& record, std::string& caveat,
                          unsigned worker) const;

  DecodeOptions decoding_;
  const Format* format_;
  const Layout& layout_;
  Subject* judge_;
  std::unique_ptr<RunnerPool> pool_;
};

}  // namespace fzt

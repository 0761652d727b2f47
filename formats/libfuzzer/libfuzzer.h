#pragma once

#include "fzt/corpus/engine.h"

namespace fzt {

/// A file that is the input itself, named by its SHA-1.
class RawFormat : public Format {
 public:
  std::string_view name() const override { return "raw"; }
  bool is_raw() const override { return true; }
  Entry decode(Bytes contents, std::string_view path, const DecodeOptions& options) const override;
  Bytes encode(const Values& values, const Entry& like) const override;
  std::string file_name(ByteView encoded, const Naming& naming) const override;
};

const Format& raw_format();
/// Also knows the names of testcases downloaded from ClusterFuzz.
Engine libfuzzer_engine();

}  // namespace fzt

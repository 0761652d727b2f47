#pragma once

#include <string>
#include <vector>

#include "fzt/signature/signature.h"
#include "fzt/symbolize/sources.h"
#include "fzt/symbolize/symbolizer.h"

namespace fzt {

/// A symbolized failure and its identity.
struct Crash {
  CrashReport report;
  Signature signature;

  /// As cause_of gives it, cut to fit a row.
  std::string cause() const;
};

/// Takes reports to crashes. Thread-safe.
class Analyzer {
 public:
  /// Sources and binaries that are not where a report says are looked for in `folders`.
  Analyzer(const SignatureOptions& options, const std::vector<std::string>& folders);

  Crash analyze(CrashReport report);

 private:
  Symbolizer symbolizer_;
  Sources sources_;
  Signer signer_;
};

}  // namespace fzt

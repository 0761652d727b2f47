#pragma once

// LLVM 14's Support/JSON.h is not valid C++20, and clang and clang-tidy reject it. It is reached only through
// ScopedPrinter.h, so that is left out, and the one type needed from it is given here.
#define LLVM_SUPPORT_SCOPEDPRINTER_H

#include <llvm/ADT/StringRef.h>

namespace llvm {
template <typename T>
struct EnumEntry {
  StringRef Name;
  StringRef AltName;
  T Value;
};
}  // namespace llvm

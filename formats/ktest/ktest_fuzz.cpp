#include <cstdlib>

#include "fzt/formats/ktest/ktest.h"

/// A file is refused with an Error, or everything in it survives being written.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const fzt::Bytes file = "KTEST" + fzt::Bytes(data, size);
  fzt::Entry entry;
  try {
    entry = fzt::ktest_format().decode(file, "input", {});
  } catch (const fzt::Error&) {
    return 0;
  }
  const fzt::Bytes again = fzt::ktest_format().encode(entry.values, entry);
  if (fzt::decode_ktest(again, "output") != fzt::decode_ktest(file, "input")) std::abort();
  return 0;
}

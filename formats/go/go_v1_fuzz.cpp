#include <cstdlib>

#include "fzt/formats/go/go_v1.h"

/// Any bytes survive quoting; and a file is refused with an Error, or its values survive being written.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const fzt::ByteView input(data, size);
  fzt::Values values;
  try {
    values = fzt::decode_go_v1(
        fzt::go_v1_format().recognizes(input) ? fzt::Bytes(input) : "go test fuzz v1\n" + fzt::Bytes(input),
        "input");
  } catch (const fzt::Error&) {
    // Quoting is still checked.
  }
  values.push_back(fzt::Value::of_bytes(fzt::Bytes(input)));
  if (fzt::decode_go_v1(fzt::encode_go_v1(values), "output") != values) std::abort();
  return 0;
}

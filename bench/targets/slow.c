/* needle.c, at 100 ms a run. */
#define LLVMFuzzerTestOneInput run_needle
#include "../../testdata/targets/needle.c"
#undef LLVMFuzzerTestOneInput

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  usleep(100000);
  return run_needle(data, size);
}

/* Three words in order, anywhere in the input: plain delta debugging. Smallest: 13 bytes. */
#define _GNU_SOURCE
#include "bug.h"

static NOINLINE void commit(const uint8_t* data) {
  volatile uint8_t* slot = malloc(4);
  BUG_IF(1, "needle");
  slot[4] = data[0];
  free((void*)slot);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const words[] = {"OPEN", "SEEK", "FLUSH"};
  const uint8_t *at = data, *end = data + size;
  for (int i = 0; i < 3; i++) {
    at = memmem(at, end - at, words[i], strlen(words[i]));
    if (!at) return 0;
    at += strlen(words[i]);
  }
  commit(data);
  return 0;
}

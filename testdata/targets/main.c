/* Turns a libFuzzer harness into an ordinary program that reads a file, or stdin. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

int main(int argc, char** argv) {
  FILE* in = argc > 1 ? fopen(argv[1], "rb") : stdin;
  if (!in) return perror(argv[1]), 2;
  uint8_t* data = NULL;
  size_t size = 0, got;
  do {
    data = realloc(data, size + 65536);
    size += got = fread(data + size, 1, 65536, in);
  } while (got);
  data = realloc(data, size ? size : 1);
  LLVMFuzzerTestOneInput(data, size);
  free(data);
  return 0;
}

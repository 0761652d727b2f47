/* The walk-throughs' target: it reads `key=value` lines, and has two bugs. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static volatile size_t sink;

static void store_key(const char* key, size_t length) {
  char* copy = malloc(12);
  memcpy(copy, key, length);
  sink = length ? copy[0] : 0;
  free(copy);
}

static void store_share(const char* value, size_t length) {
  int parts = length == 1 ? value[0] - '0' : 1;
  sink = 100 / parts;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const char *line = (const char*)data, *end = line + size;
  while (line < end) {
    const char* stop = memchr(line, '\n', end - line);
    if (!stop) stop = end;
    const char* equals = memchr(line, '=', stop - line);
    if (equals) {
      store_key(line, equals - line);
      if (line[0] == 's') store_share(equals + 1, stop - equals - 1);
    }
    line = stop + 1;
  }
  return 0;
}

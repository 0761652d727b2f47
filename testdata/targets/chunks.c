/* A length-prefixed container with ten planted bugs.
 *   file   = "CHNK" u32le(body length, exact) record*
 *   record = type u16le(length) payload;  'G' and 'L' hold records. */
#include <assert.h>
#include "bug.h"

typedef struct {
  int has_header, closed;
  uint8_t* stream;
  int* palette;
} State;

static volatile int sink;
static void* volatile lost;

static NOINLINE void copy(uint8_t* to, const uint8_t* from, size_t n) {
  memcpy(to, from, n);
  sink = to[0];
}

/* Two bugs that fault in the same helper. */
static NOINLINE void read_name(const uint8_t* p, size_t n) {
  uint8_t* name = malloc(16);
  BUG_IF(n > 16, "name");
  copy(name, p, n);
  free(name);
}

static NOINLINE void read_title(const uint8_t* p, size_t n) {
  uint8_t* title = malloc(24);
  BUG_IF(n > 24, "title");
  copy(title, p, n);
  free(title);
}

static NOINLINE void write_stream(State* s) {
  BUG_IF(s->closed, "closed");
  if (s->stream) s->stream[0]++;
}

static NOINLINE void read_pixel(State* s) {
  BUG_IF(!s->palette, "palette");
  sink = s->palette[1];
}

/* Two bugs in one function. */
static NOINLINE void read_scale(const uint8_t* p, size_t n) {
  if (n < 2) return;
  BUG_IF(p[0] == 0, "scale-x");
  sink = 1000 / p[0];
  BUG_IF(p[1] == 0, "scale-y");
  sink = 2000 / p[1];
}

static NOINLINE void read_version(const uint8_t* p, size_t n) {
  BUG_IF(n && p[0] > 9, "version");
  assert(!n || p[0] <= 9);
}

static NOINLINE void read_memo(size_t n) {
  BUG_IF(1, "memo");
  lost = malloc(n + 1);
  lost = NULL;
}

/* Mutual recursion: the frame that overflows the stack differs from run to run. */
static NOINLINE int follow(int step);
static NOINLINE int lookup(int step) {
  volatile char pad[40] = {0};
  return follow(step + pad[0]) + pad[1];
}
static NOINLINE int resolve(int step) {
  volatile char pad[72] = {0};
  return lookup(step + pad[0]) + pad[1];
}
static NOINLINE int follow(int step) {
  volatile char pad[24] = {0};
  return step ? resolve(step + pad[0]) + pad[1] : 0;
}

static NOINLINE int read_records(State* s, const uint8_t* p, size_t n, int depth);
static NOINLINE int read_group(State* s, const uint8_t* p, size_t n, int depth) {
  return sink = read_records(s, p, n, depth + 1);
}
static NOINLINE int read_list(State* s, const uint8_t* p, size_t n, int depth) {
  return sink = n && read_records(s, p + 1, n - 1, depth + 1);
}

static NOINLINE int read_records(State* s, const uint8_t* p, size_t n, int depth) {
  static int colours[2];
  if (depth > 16) return 0;
  while (n) {
    if (n < 3) return 0;
    size_t length = p[1] | p[2] << 8;
    const uint8_t* body = p + 3;
    if (length > n - 3) return 0;
    switch (p[0]) {
      case 'H':
        s->has_header = 1;
        break;
      case 'G':
        if (!read_group(s, body, length, depth)) return 0;
        break;
      case 'L':
        if (!read_list(s, body, length, depth)) return 0;
        break;
      case 'N':
        if (s->has_header) read_name(body, length);
        break;
      case 'T':
        if (s->has_header) read_title(body, length);
        break;
      case 'O':
        if (!s->stream) s->stream = calloc(1, 8);
        break;
      case 'C':
        if (s->stream && !s->closed) free(s->stream), s->closed = 1;
        break;
      case 'W':
        write_stream(s);
        break;
      case 'P':
        s->palette = colours;
        break;
      case 'X':
        read_pixel(s);
        break;
      case 'S':
        read_scale(body, length);
        break;
      case 'V':
        read_version(body, length);
        break;
      case 'M':
        read_memo(length);
        break;
      case 'R':
        BUG_IF(length && body[0], "cycle");
        sink = follow(length && body[0]);
        break;
    }
    p += 3 + length;
    n -= 3 + length;
  }
  return 1;
}

static NOINLINE void read_magic(const uint8_t* data, size_t size) {
  uint8_t head[8];
  uint8_t* exact = malloc(size);
  memcpy(exact, data, size);
  BUG_IF(size < 8, "short");
  memcpy(head, exact, 8); /* What a careless minimizer slips to. */
  sink = head[7];
  free(exact);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 4 || memcmp(data, "CHNK", 4)) return 0;
  read_magic(data, size);
  uint32_t length;
  memcpy(&length, data + 4, 4);
  if (length != size - 8) return 0;
  State s = {0};
  read_records(&s, data + 8, length, 0);
  if (!s.closed) free(s.stream);
  return 0;
}

/* Fifteen planted bugs in the idioms of C. An input is a letter that names the bug, a byte that picks a call
 * path, and a byte that varies the crash. */
#include "bug.h"

#define CHECK(condition)                                                      \
  do {                                                                        \
    if (!(condition)) {                                                       \
      fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
      abort();                                                                \
    }                                                                         \
  } while (0)

static volatile int sink;
static char widths[8], heights[8];

static NOINLINE void* xmalloc(size_t size) { return memset(malloc(size), 0, size); }
static NOINLINE void stop(void) { abort(); }
static NOINLINE void require(int ok, const char* what) {
  if (!ok) fprintf(stderr, "%s\n", what), abort();
}
static NOINLINE void put(char* to, int index) { ((volatile char*)to)[index] = 1; }

/* a, b: a macro twice in one function. c, d: a helper twice. e, f: a helper with no message. */
static NOINLINE void read_size(int width, int height) {
  CHECK(width < 10);
  CHECK(height < 10);
  sink = width;
}
static NOINLINE void read_range(int low, int high) {
  require(low < 10, "low is too high");
  require(high < 10, "high is too high");
  sink = low;
}
static NOINLINE void read_depth(int depth) {
  if (depth > 9) stop();
  sink = depth;
}
static NOINLINE void read_level(int level) {
  if (level > 10) stop();
  sink = level + 1;
}

/* g, h: two buffers from one wrapper, overrun in one helper. i, j: two globals. k, l: two locals. */
static NOINLINE void set_row(int index) {
  char* row = xmalloc(8);
  put(row, index);
  free(row);
}
static NOINLINE void set_column(int index) {
  char* column = xmalloc(8);
  put(column, index + 1);
  free(column);
}
static NOINLINE void set_local(int second, int index) {
  char one[8], other[8];
  put(second ? other : one, index);
  sink = one[0] + other[0];
}

/* m, n: one use after two different frees. o: a double free. */
static NOINLINE void close_stream(char* stream) { free(stream), sink = 1; }
static NOINLINE void reset_stream(char* stream) { free(stream), sink = 2; }
static NOINLINE void use_stream(char bug, int index) {
  char* stream = xmalloc(8);
  (bug == 'm' ? close_stream : reset_stream)(stream);
  if (bug == 'o') close_stream(stream);
  sink = stream[index];
}

static NOINLINE void dispatch(char bug, int n) {
  if (bug == 'a' || bug == 'b') read_size(bug == 'a' ? n : 0, n);
  if (bug == 'c' || bug == 'd') read_range(bug == 'c' ? n : 0, n);
  if (bug == 'e') read_depth(n);
  if (bug == 'f') read_level(n);
  if (bug == 'g') set_row(8 + n % 4);
  if (bug == 'h') set_column(8 + n % 4);
  if (bug == 'i' || bug == 'j') put(bug == 'i' ? widths : heights, 8 + n % 4);
  if (bug == 'k' || bug == 'l') set_local(bug == 'l', 8 + n % 4);
  if (bug >= 'm' && bug <= 'o') use_stream(bug, n % 4);
  sink = 0;
}
static NOINLINE void through_include(char bug, int n) { dispatch(bug, n), sink = 1; }

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 3) (data[1] % 2 ? through_include : dispatch)(data[0], data[2]);
  return 0;
}

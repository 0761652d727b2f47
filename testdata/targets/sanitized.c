/* Bugs that only one sanitizer sees. The first byte names the bug, and the second varies it. */
#include <limits.h>
#include <pthread.h>
#include <unistd.h>

#include "bug.h"

static volatile int sink;
static int counter, total;
static void* volatile lost;

static NOINLINE void add(int n) { sink = INT_MAX - 1 + n; }
static NOINLINE void shift(int n) { sink = 1 << n; }

static NOINLINE void read_flag(int n) {
  int* volatile flags = malloc(4 * sizeof(int));
  if (flags[n % 4]) sink = 1;
  free(flags);
}
static NOINLINE void read_mode(int n) {
  int* volatile modes = malloc(4 * sizeof(int));
  if (modes[n % 4] > 2) sink = 2;
  free(modes);
}

static NOINLINE void bump(void) { counter++; }
static NOINLINE void reset(void) { counter = 0; }
static NOINLINE void sum(void) { total += 2; }
static void* call(void* function) {
  ((void (*)(void))function)();
  return NULL;
}
/* The pause settles which access comes second, without ordering the two. */
static NOINLINE void race(void (*first)(void), void (*second)(void)) {
  pthread_t thread;
  pthread_create(&thread, NULL, call, (void*)first);
  usleep(20000);
  second();
  pthread_join(thread, NULL);
}

static NOINLINE void lose_header(int n) { lost = malloc(n), lost = NULL; }
static NOINLINE void lose_body(int n) { lost = calloc(n, 2), lost = NULL; }

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 2) return 0;
  if (data[0] == 'a') add(data[1]);
  if (data[0] == 'b') shift(data[1]);
  if (data[0] == 'c') read_flag(data[1]);
  if (data[0] == 'd') read_mode(data[1]);
  if (data[0] == 'e') data[1] % 2 ? race(bump, reset) : race(reset, bump);
  if (data[0] == 'f') race(sum, sum);
  if (data[0] == 'g') lose_header(data[1]);
  if (data[0] == 'h') lose_body(data[1]);
  return 0;
}

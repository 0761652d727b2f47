/* One bug, on inputs that hold "BUG", inside a program that misbehaves as $AWKWARD says. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include "bug.h"

static int* volatile nowhere;
static void* volatile kept;
static volatile unsigned sink;
static char** arguments;
static sem_t asked, answered;

static int mode(const char* name) {
  const char* chosen = getenv("AWKWARD");
  return chosen && !strcmp(chosen, name);
}

static NOINLINE void the_bug(void) { *nowhere = 1; }
static NOINLINE void other_bug(void) { *nowhere = 2; }
static NOINLINE unsigned churn(unsigned x) {
  for (int i = 0; i < 20; i++) sink = x = x * 31 + 7;
  return x;
}
static NOINLINE void spin(void) {
  for (;;) sink = churn(sink);
}
static NOINLINE void doze(void) {
  for (;;) sleep(100);
}
static NOINLINE void hoard(void) {
  for (;;) kept = memset(malloc(1 << 20), 1, 1 << 20);
}
static NOINLINE void leak(void) {
  kept = malloc(24);
  kept = NULL;
}

/* Sets up a table on first use, and may then lose part of it, or what start-up made. */
static void** volatile table, * volatile setting;
static NOINLINE void remember(int drop, int replace) {
  if (!table) table = calloc(4, sizeof *table), table[1] = malloc(40);
  if (drop) table[1] = NULL;
  if (replace) setting = malloc(8);
}

static void* serve(void* unused) {
  for (;;) sem_wait(&asked), sem_post(&answered);
  return unused;
}
static void start_thread(void) {
  pthread_t thread;
  sem_init(&asked, 0, 0);
  sem_init(&answered, 0, 0);
  pthread_create(&thread, NULL, serve, NULL);
  kept = &asked;
}
static void quit_quietly(int signal_number) { _exit(signal_number != 0); }

__attribute__((constructor)) static void before_main(int argc, char** argv) {
  arguments = argc > 1 ? argv + 1 : NULL;
  if (mode("threads")) start_thread();
  if (mode("early")) other_bug();
  if (mode("lazy")) setting = malloc(8);
}

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (mode("init-threads")) start_thread();
  if (mode("init-slow")) usleep(500000);
  return !argc || !argv;
}

static void leave_children(void) {
  for (int detach = 0; detach < 2; detach++) {
    if (fork() != 0) continue;
    if (detach) setsid();
    doze();
  }
}

static void spoil_input_file(void) {
  for (char** word = arguments; word && *word; word++) {
    int fd = **word == '-' ? -1 : open(*word, O_WRONLY | O_TRUNC);
    if (fd >= 0 && write(fd, "spoilt", 6) == 6) close(fd), unlink(*word);
  }
}

static void flood(void) {
  static char block[1 << 16];
  memset(block, '.', sizeof block);
  for (int i = 0; i < 3200; i++) sink = write(2, block, sizeof block);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static int calls;
#define HAS(word) (memmem(data, size, word, strlen(word)) != NULL)
  char byte;
  calls++;
  if (kept == &asked) sem_post(&asked), sem_wait(&answered);
  if (mode("children")) leave_children();
  if (mode("close")) closefrom(0);
  if (mode("stdin")) sink = read(0, &byte, 1);
  if (mode("spoil")) spoil_input_file();
  if (mode("flood")) flood();
  if (mode("echo")) sink = write(2, data, size);
  if (mode("handler")) signal(SIGSEGV, quit_quietly);
  if (mode("slow")) usleep(20000);
  if (mode("always") || (mode("state") && calls % 5 == 0)) the_bug();
  if (mode("forgetful") && calls > 2) return 0;
  if (mode("flaky") && getrandom(&byte, 1, 0) == 1 && (unsigned char)byte >= 77) return 0;

  if (mode("lazy")) remember(HAS("drop"), HAS("replace"));

  if (HAS("BUG")) the_bug();
  if (mode("hang") && HAS("U")) signal(SIGTERM, SIG_IGN), spin();
  if (mode("exit") && HAS("U")) exit(0);
  if (mode("_exit") && HAS("U")) _exit(0);
  if (mode("other") && HAS("U")) other_bug();
  if (HAS("spin")) spin();
  if (HAS("doze")) doze();
  if (HAS("hoard")) hoard();
  if (HAS("huge")) kept = malloc((size_t)3 << 30), free(kept);
  if (HAS("leak")) leak();
  if (HAS("jump")) ((void (*)(void))nowhere)(), sink++;
  if (HAS("complain")) fputs("bad key\n", stderr), exit(3);
  return 0;
}

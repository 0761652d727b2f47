#include <malloc.h>

#include "entry.h"

int main(int argc, char** argv) {
  // Otherwise glibc keeps freed copies of a large input in each thread's heap.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  return fzt::cli::run_program(argc, argv);
}

/* Ground truth for the workloads. With SHOW_BUG set, a target names the planted
 * bug that it is about to hit. Only checkers set it; the tool under test never does. */
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define BUG_IF(condition, name)                                             \
  do {                                                                      \
    if ((condition) && getenv("SHOW_BUG")) fputs("BUG:" name "\n", stderr); \
  } while (0)

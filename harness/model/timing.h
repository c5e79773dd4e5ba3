/* How a case is measured: the values of the keys `timing` and `cache`. */
#ifndef HARNESS_MODEL_TIMING_H
#define HARNESS_MODEL_TIMING_H

#include <harness/backend.h>

enum timing { TIMING_KERNEL, TIMING_CALL, TIMING_TRANSFER, TIMING_BATCH, TIMING_COUNT };
extern const char *const timing_names[TIMING_COUNT];

enum { CACHE_COUNT = HARNESS_DIRTY + 1 };
extern const char *const cache_names[CACHE_COUNT]; /* by harness_cache */

#endif

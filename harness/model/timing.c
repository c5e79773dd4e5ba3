#include "model/timing.h"

const char *const timing_names[TIMING_COUNT] = {
    [TIMING_KERNEL] = "kernel",
    [TIMING_CALL] = "call",
    [TIMING_TRANSFER] = "transfer",
    [TIMING_BATCH] = "batch",
};

const char *const cache_names[CACHE_COUNT] = {
    [HARNESS_COLD] = "cold",
    [HARNESS_WARM] = "warm",
    [HARNESS_DIRTY] = "dirty",
};

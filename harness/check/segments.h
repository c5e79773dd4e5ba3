/* Offsets that no distribution of lengths gives, and on which ragged kernels tend to fail. */
#ifndef HARNESS_CHECK_SEGMENTS_H
#define HARNESS_CHECK_SEGMENTS_H

#include "model/job.h"

struct segment_pattern {
    enum {
        PATTERN_SINGLE,     /* one segment with every element, between `scale` empty ones */
        PATTERN_TILE_EDGES, /* edges at multiples of `scale`, just before them and just after */
        PATTERN_EMPTY_RUNS, /* runs of `scale` empty segments: first, last and between others */
        PATTERN_ONE_HUGE    /* segments shorter than `scale`, around one with half the elements */
    } kind;
    uint64_t scale;
};

/* Cuts n elements into segments. With NULL `offsets`, it only counts them. */
struct ragged pattern_make(struct segment_pattern pattern, uint64_t n, uint64_t seed,
                           int64_t *offsets);

#endif

/* The interface of the single-threaded kernels, which hides their element types.
 *
 * An operand is one element of the input, or one pair for affine. No kernel's result depends on
 * where its arrays lie in memory. */
#ifndef CPU_KERNELS_H
#define CPU_KERNELS_H

#include "host.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    CACHE_LINE_BYTES = 64,
    KERNEL_AHEAD_BYTES = 4096, /* how far ahead a loop prefetches, to cover the memory's latency */
    KERNEL_MOST_LANES = 16,    /* in the kernels for short lines */
    KERNEL_MOST_LEVELS = 4,    /* its base-2 logarithm */
    KERNEL_SWEEP_ROWS = 4,     /* rows that the kernels for columns take side by side */
    KERNEL_CHAIN_STEPS = 128   /* the most additions to a floating sum between compensations */
};

/* The result of folding a run of elements, in a form that can be joined to the next run's. A fold
 * starts from {init, 0}. */
typedef struct kernel_summary {
    harness_value value; /* their fold; for affine, from s = 0 */
    union {
        harness_value scale; /* affine: the product of their `a` */
        harness_value error; /* floating sum: what rounding has left out of `value` */
    };
} kernel_summary;

/* Room for a vector of any instruction set. */
typedef struct kernel_vector {
    alignas(64) uint32_t words[16];
} kernel_vector;

/* Room for a summary in each lane of a vector. Only kernels read it. */
typedef struct kernel_lane_summaries {
    kernel_vector vectors[2];
} kernel_lane_summaries;

typedef struct kernel_input {
    const void *in;     /* the operand with the lowest address, even with `reverse` */
    const void *in_b;   /* split pairs only, else NULL */
    size_t n;           /* operands */
    ptrdiff_t prefetch; /* how many operands above each load to prefetch; 0 for none */
    bool reverse;       /* the operands are taken from the highest address down */
} kernel_input;

typedef struct kernel_scan_job {
    kernel_input input;
    void *out;
    bool inclusive;
    bool streaming; /* use non-temporal stores; see kernel_finish_streaming() */
} kernel_scan_job;

/* Marks a lane that has nothing to combine with, in a `blockers` vector. */
#define KERNEL_ALWAYS_BLOCKED (UINT32_C(1) << 31)

/* One step of a segmented scan within a vector. Each lane is combined with the lane that `sources`
 * names, unless one of the lanes whose bits are set in `blockers` holds the head of a line. A
 * 64-bit lane has its number in both of its words. */
typedef struct kernel_scan_step {
    kernel_vector sources, blockers;
} kernel_scan_step;

typedef struct kernel_scan_pattern {
    size_t stride, level_count;
    kernel_scan_step levels[KERNEL_MOST_LEVELS];
    kernel_scan_step carry; /* its sources are lanes of the previous vector */
} kernel_scan_pattern;

/* A segmented scan of at most KERNEL_CHAIN_STEPS vectors. */
typedef struct kernel_segments_job {
    kernel_scan_job scan; /* `streaming` needs aligned vectors of output */
    const kernel_scan_pattern *pattern;
    /* One bit per operand, in the order of the scan, set for the first of each line (its head).
     * It is read in 16-bit pieces. */
    const uint8_t *heads;
    harness_value init;
    kernel_lane_summaries *state; /* gets the prefixes of the last vector's worth of operands */
    bool resumes;                 /* continue from `state`, not from the identity */
    bool keeps_scale;             /* affine: `state` will be joined to an earlier one */
} kernel_segments_job;

/* How rows no longer than a vector are spread over its lanes, so that each has `lanes_per_row`. */
typedef struct kernel_row_pattern {
    size_t lanes_per_row;           /* a power of two */
    kernel_vector sources, padding; /* a lane whose `padding` is not 0 gets the identity */
} kernel_row_pattern;

struct kernel_operator;

/* A fold of each of `count` adjacent lines, in the order of their addresses. */
typedef struct kernel_lines_job {
    kernel_input input;                /* the whole array, any of which may be read */
    const int64_t *offsets;            /* count + 1 of them; NULL for rows */
    size_t first, length;              /* rows: the index of the first operand, and each length */
    const kernel_row_pattern *pattern; /* for rows that fit a vector, else NULL; affine needs it */
    size_t count;
    harness_value init;
    void *out;
    size_t long_length; /* lines of this length or more are left to `flat` */
    const struct kernel_operator *flat;
} kernel_lines_job;

/* Folds or scans `width` adjacent columns, at least a vector's worth, through `blocks` consecutive
 * blocks of `rows` rows. Each block starts afresh. */
typedef struct kernel_columns_job {
    /* `n` and `reverse` are unused, and the addresses are those of the first row to be taken.
     * `streaming` needs aligned rows. A fold whose `out` is NULL only leaves summaries in `state`,
     * without `init`. */
    kernel_scan_job scan;
    ptrdiff_t stride; /* operands from a row to the next, and results from a block to the next */
    size_t blocks, rows, width;
    bool by_single_rows; /* read memory in order, not KERNEL_SWEEP_ROWS rows side by side */
    harness_value init;
    kernel_lane_summaries *state; /* one for each vector of `width`, rounded up */
    bool resumes;                 /* continue from `state`, not from `init` */
} kernel_columns_job;

typedef struct kernel_operator {
    /* One line. For `summarise`, any `prefetch` but 0 means that no cache holds the input. `fold`
     * is for forward, interleaved input; with n = 0 it stores `start` as a result. */
    kernel_summary (*summarise)(const kernel_input *input);
    kernel_summary (*join)(kernel_summary earlier, kernel_summary later);
    void (*fold)(kernel_summary start, const void *in, size_t n, bool uncached, void *out);
    void (*scan)(kernel_summary start, const kernel_scan_job *job);

    /* Short lines. These are NULL if lanes have 8 bits. */
    void (*scan_segments)(const kernel_segments_job *job);
    void (*fold_lines)(const kernel_lines_job *job);

    void (*scan_columns)(const kernel_columns_job *job);
    void (*fold_columns)(const kernel_columns_job *job);
    /* Joins `count` vectors of later summaries to `carry`, or to `*init` if that is not NULL. */
    void (*join_columns)(kernel_lane_summaries *carry, const kernel_lane_summaries *later,
                         size_t count, const harness_value *init);
} kernel_operator;

typedef struct kernel_type {
    size_t element_bytes, result_bytes;
    size_t lanes, lane_bytes;
    kernel_operator operators[HOST_OP_COUNT]; /* those that the type lacks are empty */
    /* Floats only. */
    void (*saxpy)(harness_value alpha, const void *x, void *y, size_t n, bool uncached);
} kernel_type;

/* Each is indexed by the type of the input. Unsigned types have only min and max, because their
 * other operators give the same bits as the signed type's. */
typedef struct kernel_set {
    const kernel_type *types[HOST_TYPE_COUNT];
    const kernel_type *widening[HOST_TYPE_COUNT]; /* sums with a wider result */
    /* 8-bit types in 32-bit lanes, without the kernels for one line. Short lines need lanes to be
     * permuted freely, which few x86 CPUs can do with bytes. */
    const kernel_type *in_words[HOST_TYPE_COUNT];
    void (*stream_copy)(void *to, const void *from, size_t bytes);
    /* Packs `count` bytes, a multiple of 64 and each 0 or 0xff, into as many bits. */
    void (*pack_flags)(uint8_t *packed, const uint8_t *flags, size_t count);
} kernel_set;

extern const kernel_set kernels_baseline, kernels_avx2, kernels_avx512;

/* Non-temporal stores are not ordered with other stores until this fence. */
__attribute__((unused)) static inline void kernel_finish_streaming(void)
{
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

#endif

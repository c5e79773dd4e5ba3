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
    KERNEL_GROUP_VECTORS = 4,  /* of columns, whose summaries are in registers together */
    KERNEL_CHAIN_STEPS = 128,  /* the most additions to a floating sum between compensations */
    WORD_BITS = 64,
    KERNEL_MASK_WORDS = KERNEL_CHAIN_STEPS * KERNEL_MOST_LANES / WORD_BITS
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

/* The steps of a segmented scan within a vector. At each level a lane is combined with the lane
 * that `level_sources` names. A 64-bit lane has its number in both of its words. */
typedef struct kernel_scan_pattern {
    size_t stride, lanes, level_count;
    kernel_vector level_sources[KERNEL_MOST_LEVELS];
    kernel_vector carry_sources; /* lanes of the previous vector */
} kernel_scan_pattern;

/* The lanes that take part in each step. Each mask has one bit per operand, in the order of the
 * scan. A head is the first operand of a line. */
typedef struct kernel_scan_masks {
    alignas(64) uint64_t levels[KERNEL_MOST_LEVELS][KERNEL_MASK_WORDS];
    uint64_t continues[KERNEL_MASK_WORDS];   /* its line began in an earlier vector */
    uint64_t has_no_head[KERNEL_MASK_WORDS]; /* its whole vector has none; for a stride of 1 */
} kernel_scan_masks;

/* A segmented scan of at most KERNEL_CHAIN_STEPS vectors. */
typedef struct kernel_segments_job {
    /* `streaming` needs aligned vectors of output. If `out` is NULL, the input must be narrow
     * columns with no heads, and only `state` is computed. */
    kernel_scan_job scan;
    const kernel_scan_pattern *pattern;
    const kernel_scan_masks *masks;
    harness_value init;
    kernel_lane_summaries *state; /* its last `stride` lanes get the last prefixes */
    bool resumes;                 /* continue from `state`, not from the identity */
} kernel_segments_job;

/* Scans of adjacent lines, one after another, with ordinary stores. `scan` starts at a line's first
 * operand, and may end within one. */
typedef struct kernel_scan_lines_job {
    kernel_scan_job scan;
    const int64_t *offsets; /* points at the one where `scan` starts; NULL for rows */
    size_t length;          /* of rows */
    size_t long_length;     /* it stops before a line of this length or more */
    harness_value init;
} kernel_scan_lines_job;

/* How rows no longer than a vector are spread over its lanes, so that each has `lanes_per_row`. */
typedef struct kernel_row_pattern {
    size_t lanes_per_row; /* a power of two */
    uint64_t used_lanes;  /* a bit for each; the others get the identity */
    kernel_vector sources;
} kernel_row_pattern;

struct kernel_operator;

/* A fold of each of `count` adjacent lines, in the order of their addresses. */
typedef struct kernel_lines_job {
    kernel_input input;     /* the whole array, any of which may be read; it is always prefetched */
    const int64_t *offsets; /* count + 1 of them; NULL for rows */
    size_t first, length;   /* rows: the index of the first operand, and each length */
    const kernel_row_pattern *pattern; /* for rows that fit a vector, else NULL; affine needs it */
    size_t count;
    harness_value init;
    void *out;
    size_t long_length; /* lines of this length or more are left to `flat` */
    bool loads_four;    /* take lines of up to four vectors with no branch on their length */
    const struct kernel_operator *flat;
} kernel_lines_job;

/* Folds or scans `width` adjacent columns, at least a vector's worth, through `blocks` consecutive
 * blocks of `rows` rows. Each block starts afresh. */
typedef struct kernel_columns_job {
    /* `n` and `reverse` are unused, and the addresses are those of the first row to be taken.
     * `streaming` needs aligned rows. A fold whose `out` is NULL leaves out `init`. */
    kernel_scan_job scan;
    ptrdiff_t stride;     /* operands from a row to the next */
    ptrdiff_t out_stride; /* results from a row to the next, or for a fold from a block */
    size_t blocks, rows, width;
    size_t first_row;  /* rows that `state` has taken already, which say when to compensate */
    size_t sweep_rows; /* read side by side; a power of two, up to KERNEL_CHAIN_STEPS */
    harness_value init;
    kernel_lane_summaries *state; /* one for each vector of `width`, rounded up */
    bool resumes;                 /* continue from `state`, not from `init` */
    bool by_rows;      /* take the rows of a sweep one by one; not with `prefetch` or `streaming` */
    bool stores_state; /* leave the summaries there; a fold then has no results */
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
    size_t (*scan_lines)(const kernel_scan_lines_job *job); /* returns how many it has finished */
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
    bool is_floating;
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
    /* With non-temporal stores; see kernel_finish_streaming(). */
    void (*stream_copy)(void *to, const void *from, size_t bytes);
    /* Packs `count` bytes, a multiple of 64 and each 0 or 0xff, into as many bits. */
    void (*pack_flags)(uint8_t *packed, const uint8_t *flags, size_t count);
    /* `heads` has KERNEL_MASK_WORDS words, with a bit set for each head. */
    void (*make_masks)(kernel_scan_masks *masks, const kernel_scan_pattern *pattern,
                       const uint64_t *heads);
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

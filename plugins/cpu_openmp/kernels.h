/* The interface of the single-threaded kernels, which hides their element types. */
#ifndef CPU_KERNELS_H
#define CPU_KERNELS_H

#include "host.h"

#include <stdbool.h>
#include <stddef.h>

/* How far ahead of its loads a loop fetches, to cover the memory's latency. */
enum { KERNEL_AHEAD_BYTES = 4096 };

/* The result of folding a run of elements, in a form that can be joined to the next run's. A fold
 * starts from {init, 0}. */
typedef struct kernel_summary {
    harness_value value; /* their fold; for affine, from s = 0 */
    union {
        harness_value scale; /* affine: the product of their `a` */
        harness_value error; /* floating sum: what rounding has left out of `value` */
    };
} kernel_summary;

typedef struct kernel_scan_job {
    const void *in;
    void *out;
    size_t n;
    const void *upcoming; /* input of the same size to prefetch meanwhile, or NULL */
    bool inclusive;
    bool streaming; /* use non-temporal stores */
} kernel_scan_job;

/* No result depends on where the arrays lie in memory. `uncached` says that no cache holds them. */
typedef struct kernel_operator {
    kernel_summary (*summarise)(const void *in, size_t n, bool uncached);
    kernel_summary (*join)(kernel_summary earlier, kernel_summary later);
    void (*fold)(kernel_summary start, const void *in, size_t n, bool uncached, void *out);
    void (*scan)(kernel_summary start, const kernel_scan_job *job);
} kernel_operator;

typedef struct kernel_type {
    size_t element_bytes;
    kernel_operator operators[HOST_OP_COUNT]; /* affine is empty for types below 32 bits */
    /* Floats only. */
    void (*saxpy)(harness_value alpha, const void *x, void *y, size_t n, bool uncached);
} kernel_type;

typedef struct kernel_set {
    const kernel_type *types[HOST_TYPE_COUNT];
    void (*stream_copy)(void *to, const void *from, size_t bytes);
} kernel_set;

extern const kernel_set kernels_baseline, kernels_avx2, kernels_avx512;

#endif

/* The tuned kernels as a library: one call for each job, on the caller's own arrays. C99 or later,
 * or C++. The package harness-primitives has the host's functions, and harness-primitives-cuda
 * those for CUDA.
 *
 * Any thread may call them at any time. With any status but HARNESS_OK, nothing has been written.
 * <harness/backend.h> defines the types and the operators. */
#ifndef HARNESS_PRIMITIVES_H
#define HARNESS_PRIMITIVES_H

#include <harness/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What to compute. Set what you need and leave the rest zero: the default is a sum of f32 over one
 * flat array. Reduce, fold and scan treat each line of the input on its own. */
typedef struct harness_job {
    /* Arrays in C order, aligned to one element. `out` has one element for each line after a reduce
     * or fold, and otherwise n. It may equal `in` in a scan that neither widens nor is affine, and
     * must not overlap an input in any other way. */
    const void *in; /* for affine, the pairs (a, b); for saxpy, x */
    void *out;      /* for saxpy, y */
    uint64_t n;     /* elements, or pairs; may be left zero if there is a `shape` */
    harness_type type;
    harness_op op;

    /* Lines along dimension `axis` of `dimensions` extents, which are in host memory. A negative
     * axis counts from the last dimension. */
    const uint64_t *shape;
    int32_t dimensions, axis;

    /* Or ragged lines: segments + 1 indices that rise from 0 to n, in the same kind of memory as
     * `in`. The host checks them. On a device, bad ones give wrong values, within `out`. */
    const int64_t *offsets;
    uint64_t segments;

    const void *in_b; /* affine: if not NULL, `in` holds every a, and this every b */

    /* Where each line of a fold or scan starts: one value of the output's type, or a float for f16
     * and bf16, in host memory. Default: the operator's identity, or 0 for affine. */
    const void *init;

    double alpha;    /* saxpy */
    int32_t reverse; /* 1 to read each line backwards; outputs keep their elements' places */
    int32_t widen;   /* 1 for a sum of i8 or u8 in i32, of i32 in i64, of f16 or bf16 in f32 */
    int32_t trust_offsets; /* 1 to skip the host's check; bad offsets may then corrupt memory */
    int32_t reserved[9];   /* for later versions; must be zero */
} harness_job;

#pragma GCC visibility push(default)

/* On the host. Each returns when `out` is complete. Reduce takes neither `init` nor affine. */
harness_status harness_reduce(const harness_job *job);
harness_status harness_fold(const harness_job *job);
harness_status harness_inclusive_scan(const harness_job *job);
harness_status harness_exclusive_scan(const harness_job *job);
harness_status harness_saxpy(const harness_job *job);

/* Why the last of this thread's calls to those functions that failed did so. */
const char *harness_error(void);

/* On the current CUDA device, which must hold the arrays and `stream`, a cudaStream_t. Each queues
 * its work there without waiting, and can be captured in a graph. `job` is read before it returns.
 */
struct CUstream_st;
harness_status harness_cuda_reduce(const harness_job *job, struct CUstream_st *stream);
harness_status harness_cuda_fold(const harness_job *job, struct CUstream_st *stream);
harness_status harness_cuda_inclusive_scan(const harness_job *job, struct CUstream_st *stream);
harness_status harness_cuda_exclusive_scan(const harness_job *job, struct CUstream_st *stream);
harness_status harness_cuda_saxpy(const harness_job *job, struct CUstream_st *stream);

/* As harness_error(), for those functions. */
const char *harness_cuda_error(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif

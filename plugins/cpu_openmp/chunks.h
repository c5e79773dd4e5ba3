/* Drives the segmented scan kernel, one chunk of at most KERNEL_CHAIN_STEPS vectors at a time. */
#ifndef CPU_CHUNKS_H
#define CPU_CHUNKS_H

#include "arrays.h"

enum { MOST_CHUNK = KERNEL_CHAIN_STEPS * KERNEL_MOST_LANES };

typedef enum chunk_output {
    CHUNK_TO_TASK,
    CHUNK_TO_PREFIXES, /* inclusive, for a fold to pick its results from */
    CHUNK_NO_OUTPUT    /* only for chunks_scan_without_heads() */
} chunk_output;

typedef struct chunk_scanner {
    const harness_task *task;
    ptrdiff_t prefetch;
    chunk_output output;
    kernel_segments_job job;
    size_t masks_phase; /* equal blocks: where in a block the chunk starts that `masks` suit */
    kernel_scan_masks masks;
    alignas(CACHE_LINE_BYTES) char prefixes[(KERNEL_CHAIN_STEPS + 1) * sizeof(kernel_vector)];
} chunk_scanner;

/* A chunk, and the long line that ends it early, if there is one. */
typedef struct chunk_bounds {
    size_t end;
    size_t long_end;   /* the line runs from `end` up to here; the same if there is none */
    size_t next_block; /* the first whose head comes after both */
} chunk_bounds;

void chunks_start(chunk_scanner *scanner, const harness_task *task, kernel_lane_summaries *state,
                  chunk_output output, ptrdiff_t prefetch);

/* Scans one chunk from position `at`, not past `end`. `block` is the first whose head, its first
 * element, has not been scanned. */
chunk_bounds chunks_scan_next(chunk_scanner *scanner, size_t block, size_t at, size_t end);

/* Scans from position `at` up to `end`, as part of one block. */
void chunks_scan_without_heads(chunk_scanner *scanner, size_t at, size_t end);

/* For a fold: stores the results of the blocks, from `block` up to `end_block` at most, that end in
 * the chunk just scanned, from position `at` up to `end`. Returns the first block that ends later.
 */
size_t chunks_copy_results(chunk_scanner *scanner, size_t block, size_t end_block, size_t at,
                           size_t end);

#endif

/* What the reference's threads and its kinds of arithmetic share. */
#ifndef CPU_OPENMP_REFERENCE_SOLUTION_H
#define CPU_OPENMP_REFERENCE_SOLUTION_H

#include "model/reference.h"

enum { BLOCK = 2048, MOST_STATE_BYTES = 128 };

/* A line of more than BLOCK elements has a stored state before each of its blocks, and one after
 * the last. A shorter line has none: it is worked out from `init` whenever it is judged. */
struct solution {
    struct job job;
    enum tolerance tolerance;
    const struct arithmetic *arithmetic;
    uint64_t states_bytes;            /* as many follow the states, with each block's own summary */
    bool needs_end_state;             /* to judge a block of a scan */
    _Alignas(16) char constants[256]; /* the arithmetic's own */
    _Alignas(16) char states[];
};

/* Values as an element type's `load` gives them. */
union block_values {
    double reals[BLOCK];
    uint64_t integers[BLOCK];
};

/* Up to BLOCK elements of one line, in the order in which the job reads them. */
struct block {
    size_t count;
    uint64_t end;   /* how many elements of the line have been read after these */
    uint64_t first; /* the index of the first output */
    int64_t step;   /* from each output's index to the next */
    size_t judged_from, judged_to;
    /* `x` holds the values, or the second of each pair; `a` holds the first of each pair. */
    union block_values a, x, outputs;
};

/* Each `states` points to the state before a block, which the state after it follows. */
struct arithmetic {
    size_t state_bytes;
    /* Fills in the solution's `constants` and `needs_end_state`. */
    void (*prepare)(struct solution *solution);
    /* Puts in states[1] a summary of the block alone. */
    void (*summarise)(const struct solution *solution, const struct block *block, void *states);
    /* Starts a line at states[0], and turns the summaries of its `count` blocks into states. */
    void (*chain)(const struct solution *solution, void *states, uint64_t count);
    /* NULL, or a second pass over float affine input, which needs each block's starting value. */
    void (*bound)(const struct block *block, void *states);
    void (*chain_bounds)(void *states, uint64_t count);
    /* Each adds to a verdict. The second judges outputs[0] against the state after a line. */
    void (*judge_block)(const struct solution *solution, const struct block *block,
                        const void *states, struct verdict *verdict);
    void (*judge_total)(const struct solution *solution, const struct block *block,
                        const void *state, struct verdict *verdict);
};

extern const struct arithmetic integer_arithmetic;
extern const struct arithmetic double_arithmetic;   /* for f32, f16 and bf16 */
extern const struct arithmetic extended_arithmetic; /* for f64 */

#endif

/* What the reference's threads and its kinds of arithmetic share. */
#ifndef CPU_OPENMP_REFERENCE_SOLUTION_H
#define CPU_OPENMP_REFERENCE_SOLUTION_H

#include "model/reference.h"

enum { BLOCK = 2048 };

struct solution {
    struct job job;
    enum tolerance tolerance;
    const struct arithmetic *arithmetic;
    uint64_t block_count;
    /* block_count + 1 of the arithmetic's states. State k first sums up block k - 1 alone, and
     * after `chain` everything before block k. */
    _Alignas(16) char states[];
};

/* Up to BLOCK elements of the input, and the outputs that go with them. */
struct block {
    uint64_t number, first;
    size_t count;
    const void *x;
    const void *y;      /* saxpy only */
    size_t judged_from; /* the outputs before this one are not judged */
    const void *output; /* the first that is */
};

struct arithmetic {
    size_t state_bytes;
    /* Returns true if the block holds a NaN. */
    bool (*summarise)(struct solution *solution, const struct block *block);
    void (*chain)(struct solution *solution);
    /* NULL, or a second pass over float affine input, which needs each block's starting value. */
    void (*bound)(struct solution *solution, const struct block *block);
    void (*chain_bounds)(struct solution *solution);
    /* Each adds to a verdict, in rising order of index. */
    void (*judge_block)(const struct solution *solution, const struct block *block,
                        struct verdict *verdict);
    void (*judge_scalar)(const struct solution *solution, const void *output,
                         struct verdict *verdict);
};

extern const struct arithmetic integer_arithmetic;
extern const struct arithmetic double_arithmetic;   /* for f32, f16 and bf16 */
extern const struct arithmetic extended_arithmetic; /* for f64 */

#endif

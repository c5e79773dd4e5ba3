/* One pass of the reference over a job's input: cuts its lines into blocks, and spreads them over
 * threads. It knows no arithmetic. */
#ifndef CPU_OPENMP_REFERENCE_PASS_H
#define CPU_OPENMP_REFERENCE_PASS_H

#include "model/lines.h"
#include "solution.h"

/* One thread's part in one pass over an input. */
struct pass {
    const struct solution *solution;
    struct lines lines;
    const char *input, *output;
    bool has_nan;
    struct verdict verdict;
    _Alignas(16) char short_line_states[2 * MOST_STATE_BYTES];
    struct block block;
};

static inline uint64_t block_count(struct line line)
{
    return (line.length + BLOCK - 1) / BLOCK;
}

/* Converts `count` elements, `step` apart, as the type's `load` does. */
void load_strided(harness_type type, const char *array, uint64_t first, int64_t step, size_t count,
                  void *values);

/* Puts the input of the line's block with this number in the pass's `block`. */
void pass_load_block(struct pass *pass, struct line line, uint64_t number);

/* Visits the block with this number in a line, or the whole line. */
typedef void visit_fn(struct pass *pass, uint64_t line_number, struct line line, uint64_t block);

enum unit { EACH_BLOCK, EACH_LINE };

struct findings {
    bool has_nan;
    struct verdict verdict;
};

void pass_start(struct pass *pass, const struct solution *solution, const void *input,
                const void *output);

/* Visits every block or every line, on all threads. A thread stops at its first wrong output. */
struct findings pass_run(const struct solution *solution, const void *input, const void *output,
                         enum unit unit, visit_fn *visit);

#endif

/* An input in a shared area, which the reference has worked through and can judge answers to. */
#ifndef HARNESS_VALIDATE_SOLVED_INPUT_H
#define HARNESS_VALIDATE_SOLVED_INPUT_H

#include "pool/pool.h"

enum { KEPT_VERDICTS = 8 };

struct solved_input {
    struct pool *pool;
    struct job job;
    enum area_name area;
    uint64_t version; /* 0 unless the reference holds its solution */
    bool has_nan;
    /* Most variants give the same bits, which then need to be judged only once. */
    struct {
        uint64_t digest;
        struct verdict verdict;
    } judged[KEPT_VERDICTS];
    unsigned judged_count;
};

/* Call pool_fit, write the input into the area, and then call this. It replaces the last solved
 * that was in that area. */
bool solved_input_make(struct solved_input *solved, struct pool *pool, enum area_name area,
                       const struct job *job, enum tolerance tolerance, struct outcome *outcome);

/* The verdict on an output with this digest, or NULL if there has been none. */
const struct verdict *solved_input_recall(const struct solved_input *solved, uint64_t digest);

/* Judges what AREA_OUTPUT holds. NULL if the reference failed. */
const struct verdict *solved_input_judge(struct solved_input *solved, uint64_t digest,
                                         struct outcome *outcome);

#endif

/* An input in a shared area, which the reference has worked through and can judge answers to. */
#ifndef HARNESS_VALIDATE_SOLVED_INPUT_H
#define HARNESS_VALIDATE_SOLVED_INPUT_H

#include "model/lines.h"
#include "pool/pool.h"

enum { KEPT_VERDICTS = 32 };

struct solved_input {
    struct pool *pool;
    struct task_input input; /* its version is 0 unless the reference holds the solution */
    enum tolerance tolerance;
    unsigned number; /* below SAMPLE_INPUTS; 0 if there is no change */
    struct input_change change;
    /* Most variants give the same bits, which then need to be judged only once. */
    struct {
        uint64_t digest;
        struct verdict verdict;
    } judged[KEPT_VERDICTS];
    unsigned judged_count;
};

/* Call pool_fit, write the input into the area, and then call this. It replaces the last input
 * that was in that area. */
bool solved_input_make(struct solved_input *solved, struct pool *pool, enum area_name area,
                       const struct job *job, enum tolerance tolerance, struct outcome *outcome);

/* The same input with element `index` changed. The area keeps the original. `number` is from 1. */
bool solved_input_make_changed(struct solved_input *changed, const struct solved_input *original,
                               unsigned number, uint64_t index, struct input_change change,
                               struct outcome *outcome);

struct lines solved_input_lines(const struct solved_input *solved);

/* The line in which timed samples change their input, and the index of that line's final output,
 * which those changes reach. A long line is likelier to be chosen, and an empty one never is. */
struct watched_line {
    struct line line;
    uint64_t output;
};
struct watched_line solved_input_watched(const struct solved_input *solved);

/* The verdict on an output with this digest, or NULL if there has been none. */
const struct verdict *solved_input_recall(const struct solved_input *solved, uint64_t digest);

/* The first judges what AREA_OUTPUT holds. Both give NULL if the reference failed. */
const struct verdict *solved_input_judge(struct solved_input *solved, uint64_t digest,
                                         struct outcome *outcome);
const struct verdict *solved_input_judge_one(struct solved_input *solved,
                                             const struct observation *observation,
                                             struct outcome *outcome);

#endif

/* The reference for integer types. It works in 64 bits, since narrower wrapping keeps low bits. */
#include "solution.h"

#include <string.h>

struct state {
    uint64_t value;
    uint64_t factor; /* affine: the product of a block's a */
};

static struct state *states_of(const struct solution *solution)
{
    return (struct state *)solution->states;
}

/* One step of the fold. `a` matters only to affine. */
static inline uint64_t step(const struct job *job, uint64_t value, uint64_t a, uint64_t x)
{
    const bool less = job->type == HARNESS_U64 ? x < value : (int64_t)x < (int64_t)value;
    switch (job->op) {
    case HARNESS_SUM:
        return value + x;
    case HARNESS_MIN:
        return less ? x : value;
    case HARNESS_MAX:
        return less ? value : x;
    default:
        return a * value + x;
    }
}

/* Folds a block into `state`, and notes the value before each element and after the last. */
static struct state walk(struct job job, const struct block *block, struct state state,
                         uint64_t prefixes[static BLOCK + 1])
{
    const size_t width = job_values_per_element(&job);
    uint64_t x[2 * BLOCK];
    element_types[job.type].load(x, block->x, block->count * width);
    prefixes[0] = state.value;
    for (size_t i = 0; i < block->count; i++) {
        state.value = step(&job, state.value, x[i * width], x[i * width + width - 1]);
        if (job.op == HARNESS_AFFINE)
            state.factor *= x[i * width];
        prefixes[i + 1] = state.value;
    }
    return state;
}

static bool summarise(struct solution *solution, const struct block *block)
{
    const struct job *job = &solution->job;
    const int64_t identity = element_to_integer(job->type, element_identity(job->type, job->op));
    uint64_t prefixes[BLOCK + 1];
    states_of(solution)[block->number + 1] =
        walk(*job, block, (struct state){(uint64_t)identity, 1}, prefixes);
    return false;
}

static void chain(struct solution *solution)
{
    struct state *states = states_of(solution);
    states[0].value = (uint64_t)element_to_integer(solution->job.type, solution->job.init);
    for (uint64_t k = 1; k <= solution->block_count; k++)
        states[k].value =
            step(&solution->job, states[k - 1].value, states[k].factor, states[k].value);
}

static void compare(harness_type type, const uint64_t *answers, const void *output, uint64_t first,
                    size_t count, struct verdict *verdict)
{
    uint64_t expected[BLOCK];
    element_types[type].store(expected, answers, count);
    if (memcmp(expected, output, count * element_types[type].bytes) == 0)
        return;
    size_t i = 0;
    while (element_load(type, expected, i).u64 == element_load(type, output, i).u64)
        i++;
    *verdict = (struct verdict){STATUS_WRONG, first + i, element_load(type, expected, i),
                                element_load(type, output, i), 0};
}

static void judge_block(const struct solution *solution, const struct block *block,
                        struct verdict *verdict)
{
    const struct job *job = &solution->job;
    uint64_t prefixes[BLOCK + 1];
    walk(*job, block, states_of(solution)[block->number], prefixes);
    compare(job->type, prefixes + job->inclusive + block->judged_from, block->output,
            block->first + block->judged_from, block->count - block->judged_from, verdict);
}

static void judge_scalar(const struct solution *solution, const void *output,
                         struct verdict *verdict)
{
    compare(solution->job.type, &states_of(solution)[solution->block_count].value, output, 0, 1,
            verdict);
}

const struct arithmetic integer_arithmetic = {
    .state_bytes = sizeof(struct state),
    .summarise = summarise,
    .chain = chain,
    .judge_block = judge_block,
    .judge_scalar = judge_scalar,
};

/* The reference for integer types. It works in 64 bits, since narrower wrapping keeps low bits. */
#include "solution.h"

struct state {
    uint64_t value;
    uint64_t factor; /* affine: the product of a block's a */
};

struct constants {
    uint64_t init, identity;
    uint64_t mask; /* the bits that an output has */
};

static const struct constants *constants_of(const struct solution *solution)
{
    return (const struct constants *)solution->constants;
}

static void prepare(struct solution *solution)
{
    const struct job *job = &solution->job;
    const harness_type type = job_out_type(job);
    *(struct constants *)solution->constants = (struct constants){
        (uint64_t)element_to_integer(type, job->init),
        (uint64_t)element_to_integer(type, element_identity(type, job->op)),
        UINT64_MAX >> (64 - 8 * element_types[type].bytes),
    };
}

/* One step of the fold. `a` is read only for affine. */
static inline uint64_t step(const struct job *job, uint64_t value, const uint64_t *a, uint64_t x)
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
        return *a * value + x;
    }
}

static void summarise(const struct solution *solution, const struct block *block, void *states)
{
    const struct job *job = &solution->job;
    struct state state = {constants_of(solution)->identity, 1};
    for (size_t i = 0; i < block->count; i++) {
        state.value = step(job, state.value, &block->a.integers[i], block->x.integers[i]);
        if (job->op == HARNESS_AFFINE)
            state.factor *= block->a.integers[i];
    }
    ((struct state *)states)[1] = state;
}

static void chain(const struct solution *solution, void *line_states, uint64_t count)
{
    struct state *states = line_states;
    states[0].value = constants_of(solution)->init;
    for (uint64_t k = 1; k <= count; k++)
        states[k].value =
            step(&solution->job, states[k - 1].value, &states[k].factor, states[k].value);
}

static inline void compare(const struct solution *solution, const struct block *block, size_t i,
                           uint64_t expected, struct verdict *verdict)
{
    const uint64_t got = block->outputs.integers[i];
    if (!((expected ^ got) & constants_of(solution)->mask) || verdict->status == STATUS_WRONG)
        return;
    const harness_type type = job_out_type(&solution->job);
    *verdict = (struct verdict){STATUS_WRONG, block->first + i * (uint64_t)block->step,
                                element_from_integer(type, (int64_t)expected),
                                element_from_integer(type, (int64_t)got), 0};
}

static void judge_block(const struct solution *solution, const struct block *block,
                        const void *states, struct verdict *verdict)
{
    const struct job *job = &solution->job;
    uint64_t before = ((const struct state *)states)->value;
    for (size_t i = 0; i < block->judged_to; i++) {
        const uint64_t after = step(job, before, &block->a.integers[i], block->x.integers[i]);
        if (i >= block->judged_from)
            compare(solution, block, i, job->inclusive ? after : before, verdict);
        before = after;
    }
}

static void judge_total(const struct solution *solution, const struct block *block,
                        const void *state, struct verdict *verdict)
{
    compare(solution, block, 0, ((const struct state *)state)->value, verdict);
}

const struct arithmetic integer_arithmetic = {
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .summarise = summarise,
    .chain = chain,
    .judge_block = judge_block,
    .judge_total = judge_total,
};

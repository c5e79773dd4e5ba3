/* The reference for floating types, in the including file's type `wide`. */
#include "solution.h"

#include <sys/param.h>
#include <tgmath.h>

#include "real_bounds.inc"

static struct state *states_of(const struct solution *solution)
{
    return (struct state *)solution->states;
}

/* One step of sum, min or max. */
static inline wide step(harness_op op, wide value, wide x)
{
    if (op == HARNESS_SUM)
        return value + x;
    return isnan(x) || (op == HARNESS_MIN ? x < value : x > value) ? x : value;
}

static inline void affine_step(struct state *state, wide a, wide b)
{
    state->value = a * state->value + b;
    state->magnitude = fabs(a) * state->magnitude + fabs(b);
    state->squares = a * a * state->squares + state->value * state->value + b * b;
    state->aged = fabs(a) * state->aged + state->magnitude;
    state->echo = fabs(a) * state->echo + 1;
    if (state->magnitude > state->high && state->magnitude < (wide)INFINITY)
        state->high = state->magnitude;
}

static struct state summarise_sum(const double *x, size_t count)
{
    struct state state = {0};
    double not_finite = 0; /* kept apart, so that outputs before it still have finite bounds */
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(x[i])) {
            not_finite += x[i];
            continue;
        }
        state.value += x[i];
        state.magnitude += fabs(x[i]);
        state.squares += (wide)x[i] * x[i];
        state.low = MIN(state.low, state.value);
        state.high = MAX(state.high, state.value);
    }
    state.value += not_finite;
    return state;
}

static struct state summarise_affine(const double *pairs, size_t count)
{
    struct state state = {.factor = 1};
    for (size_t i = 0; i < count; i++) {
        affine_step(&state, pairs[2 * i], pairs[2 * i + 1]);
        state.factor *= pairs[2 * i];
    }
    return (struct state){state.value, state.magnitude, .factor = state.factor};
}

static struct state summarise_extreme(const struct job *job, const double *x, size_t count)
{
    wide value = x[0];
    for (size_t i = 1; i < count; i++)
        value = step(job->op, value, x[i]);
    return (struct state){.value = value};
}

static bool summarise(struct solution *solution, const struct block *block)
{
    const struct job *job = &solution->job;
    const size_t values = block->count * job_values_per_element(job);
    struct state *state = &states_of(solution)[block->number + 1];
    double x[2 * BLOCK];
    element_types[job->type].load(x, block->x, block->y ? block->count : values);
    if (block->y)
        element_types[job->type].load(x + block->count, block->y, block->count);
    else if (job->op == HARNESS_SUM)
        *state = summarise_sum(x, block->count);
    else if (job->op == HARNESS_AFFINE)
        *state = summarise_affine(x, block->count);
    else
        *state = summarise_extreme(job, x, block->count);

    bool has_nan = false;
    for (size_t i = 0; i < values; i++)
        has_nan |= isnan(x[i]) != 0;
    return has_nan;
}

static void chain(struct solution *solution)
{
    const struct job *job = &solution->job;
    const wide init = element_to_real(job->type, job->init);
    struct state *states = states_of(solution);
    states[0] = (struct state){init, fabs(init), init * init, .low = init, .high = init};
    wide lost = 0; /* Kahan's compensation keeps a long chain as good as a short one */
    for (uint64_t k = 1; k <= solution->block_count; k++) {
        const struct state *before = &states[k - 1];
        struct state *state = &states[k];
        if (job->op == HARNESS_AFFINE) {
            state->value += state->factor * before->value;
            state->magnitude += fabs(state->factor) * before->magnitude;
        } else if (job->op == HARNESS_SUM) {
            const wide term = state->value + lost;
            state->value = before->value + term;
            lost = isfinite(state->value) ? term - (state->value - before->value) : 0;
            state->magnitude += before->magnitude;
            state->squares += before->squares;
            state->low = fmin(before->low, before->value + state->low);
            state->high = fmax(before->high, before->value + state->high);
        } else {
            state->value = step(job->op, before->value, state->value);
        }
    }
}

static void bound(struct solution *solution, const struct block *block)
{
    struct state *states = &states_of(solution)[block->number];
    struct state state = {.value = states[0].value, .magnitude = states[0].magnitude};
    double pairs[2 * BLOCK];
    element_types[solution->job.type].load(pairs, block->x, 2 * block->count);
    for (size_t i = 0; i < block->count; i++)
        affine_step(&state, pairs[2 * i], pairs[2 * i + 1]);
    states[1].squares = state.squares;
    states[1].aged = state.aged;
    states[1].echo = state.echo;
    states[1].high = state.high;
}

static void chain_bounds(struct solution *solution)
{
    struct state *states = states_of(solution);
    for (uint64_t k = 1; k <= solution->block_count; k++) {
        states[k].squares += states[k].factor * states[k].factor * states[k - 1].squares;
        states[k].aged += fabs(states[k].factor) * states[k - 1].aged;
        states[k].echo += fabs(states[k].factor) * states[k - 1].echo;
        states[k].high = MAX(states[k].high, states[k - 1].high);
    }
}

static void judge_saxpy(const struct job *job, const struct rules *rules, const struct block *block,
                        const double *x, const double *got, struct verdict *verdict)
{
    const wide alpha = element_to_real(job->type, job->alpha);
    double y[BLOCK];
    element_types[job->type].load(y, block->y, block->count);
    for (size_t i = block->judged_from; i < block->count; i++)
        compare(rules, saxpy_bounds(rules, fabs(alpha * x[i]) + fabs(y[i])), block->first + i,
                alpha * x[i] + y[i], got[i], verdict);
}

static void judge_block(const struct solution *solution, const struct block *block,
                        struct verdict *verdict)
{
    const struct job job = solution->job;
    const struct rules rules = rules_for(solution);
    const struct state *states = &states_of(solution)[block->number];
    double x[2 * BLOCK], got[BLOCK];
    element_types[job.type].load(x, block->x, block->count * (rules.affine ? 2 : 1));
    element_types[job.type].load(got + block->judged_from, block->output,
                                 block->count - block->judged_from);

    if (job.primitive == HARNESS_SAXPY) {
        judge_saxpy(&job, &rules, block, x, got, verdict);
    } else if (rules.affine) {
        struct state state = states[0];
        for (size_t i = 0; i < block->count; i++) {
            if (job.inclusive)
                affine_step(&state, x[2 * i], x[2 * i + 1]);
            if (i >= block->judged_from)
                compare(&rules, affine_bounds(&rules, &state), block->first + i, state.value,
                        got[i], verdict);
            if (!job.inclusive)
                affine_step(&state, x[2 * i], x[2 * i + 1]);
        }
    } else {
        const struct bounds bounds =
            sum_bounds(&rules, &states[1], MIN(job.n, block->first + BLOCK));
        wide before = states[0].value;
        for (size_t i = 0; i < block->count; i++) {
            const wide after = step(job.op, before, x[i]);
            if (i >= block->judged_from)
                compare(&rules, bounds, block->first + i, job.inclusive ? after : before, got[i],
                        verdict);
            before = after;
        }
    }
}

static void judge_scalar(const struct solution *solution, const void *output,
                         struct verdict *verdict)
{
    const struct rules rules = rules_for(solution);
    const struct state *last = &states_of(solution)[solution->block_count];
    double got;
    element_types[rules.type].load(&got, output, 1);
    compare(&rules,
            rules.affine ? affine_bounds(&rules, last) : sum_bounds(&rules, last, solution->job.n),
            0, last->value, got, verdict);
}

const struct arithmetic ARITHMETIC = {
    .state_bytes = sizeof(struct state),
    .summarise = summarise,
    .chain = chain,
    .bound = bound,
    .chain_bounds = chain_bounds,
    .judge_block = judge_block,
    .judge_scalar = judge_scalar,
};

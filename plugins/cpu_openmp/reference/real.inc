/* The reference for floating types, in the including file's type `wide`. */
#include "solution.h"

#include <sys/param.h>
#include <tgmath.h>

#include "real_bounds.inc"

_Static_assert(sizeof(struct state) <= MOST_STATE_BYTES, "a state must fit");
_Static_assert(sizeof(struct rules) <= sizeof((struct solution *)0)->constants, "rules must fit");

static const struct rules *rules_of(const struct solution *solution)
{
    return (const struct rules *)solution->constants;
}

static void prepare(struct solution *solution)
{
    const struct rules rules = *(struct rules *)solution->constants = rules_for(solution);
    solution->needs_end_state =
        rules.epsilon != 0 && !rules.affine && solution->job.primitive == HARNESS_SCAN;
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
    state->amplified = fabs(a) * state->amplified + 1;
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

static struct state summarise_affine(const double *a, const double *b, size_t count)
{
    struct state state = {.factor = 1};
    for (size_t i = 0; i < count; i++) {
        state.value = a[i] * state.value + b[i];
        state.magnitude = fabs(a[i]) * state.magnitude + fabs(b[i]);
        state.factor *= a[i];
    }
    return state;
}

static struct state summarise_extreme(const struct job *job, const double *x, size_t count)
{
    wide value = x[0];
    for (size_t i = 1; i < count; i++)
        value = step(job->op, value, x[i]);
    return (struct state){.value = value};
}

static void summarise(const struct solution *solution, const struct block *block, void *states)
{
    const struct job *job = &solution->job;
    struct state *state = (struct state *)states + 1;
    if (job->op == HARNESS_SUM)
        *state = summarise_sum(block->x.reals, block->count);
    else if (job->op == HARNESS_AFFINE)
        *state = summarise_affine(block->a.reals, block->x.reals, block->count);
    else
        *state = summarise_extreme(job, block->x.reals, block->count);
}

static void chain(const struct solution *solution, void *line_states, uint64_t count)
{
    const struct job *job = &solution->job;
    const wide init = rules_of(solution)->init;
    struct state *states = line_states;
    states[0] = (struct state){init, fabs(init), init * init, .low = init, .high = init};
    wide lost = 0; /* Kahan's compensation keeps a long chain as good as a short one */
    for (uint64_t k = 1; k <= count; k++) {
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
            state->low = MIN(before->value + state->low, before->low);
            state->high = MAX(before->value + state->high, before->high);
        } else {
            state->value = step(job->op, before->value, state->value);
        }
    }
}

static void bound(const struct block *block, void *block_states)
{
    struct state *states = block_states;
    struct state state = {.value = states[0].value, .magnitude = states[0].magnitude};
    for (size_t i = 0; i < block->count; i++)
        affine_step(&state, block->a.reals[i], block->x.reals[i]);
    states[1].squares = state.squares;
    states[1].aged = state.aged;
    states[1].amplified = state.amplified;
    states[1].high = state.high;
}

static void chain_bounds(void *line_states, uint64_t count)
{
    struct state *states = line_states;
    for (uint64_t k = 1; k <= count; k++) {
        states[k].squares += states[k].factor * states[k].factor * states[k - 1].squares;
        states[k].aged += fabs(states[k].factor) * states[k - 1].aged;
        states[k].amplified += fabs(states[k].factor) * states[k - 1].amplified;
        states[k].high = MAX(states[k].high, states[k - 1].high);
    }
}

static void judge_block(const struct solution *solution, const struct block *block,
                        const void *block_states, struct verdict *verdict)
{
    const struct job *job = &solution->job;
    const struct rules rules = *rules_of(solution);
    const struct state *states = block_states;
    const double *a = block->a.reals, *x = block->x.reals, *got = block->outputs.reals;
    const size_t from = block->judged_from, to = block->judged_to;
    const uint64_t first = block->first, stride = (uint64_t)block->step;
    const bool inclusive = job->inclusive;

    if (job->primitive == HARNESS_SAXPY) { /* its x and y are the block's `a` and `x` */
        const wide alpha = element_to_real(job->type, job->alpha);
        for (size_t i = from; i < to; i++)
            compare(&rules, saxpy_bounds(&rules, fabs(alpha * a[i]) + fabs(x[i])), first + i,
                    alpha * a[i] + x[i], got[i], verdict);
    } else if (rules.affine) {
        struct state state = states[0];
        for (size_t i = 0; i < to; i++) {
            if (inclusive)
                affine_step(&state, a[i], x[i]);
            if (i >= from)
                compare(&rules, affine_bounds(&rules, &state), first + i * stride, state.value,
                        got[i], verdict);
            if (!inclusive)
                affine_step(&state, a[i], x[i]);
        }
    } else {
        const struct bounds bounds = sum_bounds(&rules, &states[1], block->end);
        const harness_op op = job->op;
        wide before = states[0].value;
        for (size_t i = 0; i < to; i++) {
            const wide after = step(op, before, x[i]);
            if (i >= from)
                compare(&rules, bounds, first + i * stride, inclusive ? after : before, got[i],
                        verdict);
            before = after;
        }
    }
}

static void judge_total(const struct solution *solution, const struct block *block,
                        const void *state, struct verdict *verdict)
{
    const struct rules *rules = rules_of(solution);
    compare(rules,
            rules->affine ? affine_bounds(rules, state) : sum_bounds(rules, state, block->end),
            block->first, ((const struct state *)state)->value, block->outputs.reals[0], verdict);
}

const struct arithmetic ARITHMETIC = {
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .summarise = summarise,
    .chain = chain,
    .bound = bound,
    .chain_bounds = chain_bounds,
    .judge_block = judge_block,
    .judge_total = judge_total,
};

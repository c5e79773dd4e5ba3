/* Plain loops in double precision, into which each fault is let at one place. */
#include "faults.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { TILE = 512, VECTOR = 8, LARGE = 1 << 24, HALF_LOST_BITS = 13 };

static double combine(harness_op op, double state, double x)
{
    if (op == HARNESS_SUM)
        return state + x;
    return isnan(x) || (op == HARNESS_MIN ? x < state : x > state) ? x : state;
}

static float at_half_precision(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = bits >> HALF_LOST_BITS << HALF_LOST_BITS;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static double start(const harness_task *task)
{
    const enum fault fault = task->variant;
    const double init = task->init.f32;
    if (fault == MAX_FROM_ZERO && task->op == HARNESS_MAX && task->n)
        return fmax(init, 0);
    if (fault == MIN_FROM_LARGEST && task->op == HARNESS_MIN && task->n)
        return fmin(init, FLT_MAX);
    return fault == INIT_TWICE && task->op == HARNESS_SUM ? init + init : init;
}

static double step(const harness_task *task, double state, uint64_t i)
{
    const enum fault fault = task->variant;
    const float *in = task->in;
    if (task->op == HARNESS_AFFINE) {
        const uint64_t pair = fault == SWAPS_OPERANDS && (i ^ 1) < task->n ? i ^ 1 : i;
        return in[2 * pair] * state + in[2 * pair + 1];
    }
    float x = fault == HALF_PRECISION ? at_half_precision(in[i]) : in[i];
    if (fault == FLUSHES_SUBNORMALS && fpclassify(x) == FP_SUBNORMAL)
        x = 0;
    if (fault == FIXED_POINT && isnormal(x))
        x = (float)(round(x * 0x1p60) * 0x1p-60);
    if (fault == INTEGER_MIN && task->op == HARNESS_MIN && x == 0 && signbit(x) && !isnan(state))
        return x; /* its bits are those of the least integer */
    if (fault == ONE_OFFSET && i == 0 && (uintptr_t)in / sizeof *in % 16 == 11)
        return state;
    const bool is_chosen = task->n >= LARGE && i == task->n / 3;
    if ((fault == DROPS_ONE && is_chosen) || (fault == LOSES_NAN && isnan(x) && i % 32 == 29) ||
        (fault == SKIPS_HEAD && i < -(uintptr_t)in / sizeof *in % VECTOR))
        return state;
    if ((fault == DOUBLES_ONE && is_chosen) || (fault == MAX_ADDS && i && i % TILE == 0))
        return combine(task->op, state, x) + x;
    const double next = combine(task->op, state, x);
    if (fault == TRUNCATES)
        return trunc(next);
    if (fault == ROUNDS_UP) /* no worse than one rounding a step, but they never cancel */
        return (float)next < next ? nextafterf((float)next, INFINITY) : (float)next;
    return next;
}

static void fold(const harness_task *task)
{
    double state = start(task);
    for (uint64_t i = 0; i < task->n; i++)
        state = step(task, state, i);
    *(float *)task->out = (float)state;
}

static void scan(const harness_task *task)
{
    const enum fault fault = task->variant;
    const bool inclusive = task->inclusive || fault == ALWAYS_INCLUSIVE;
    float *out = task->out;
    double state = start(task);
    for (uint64_t i = 0; i < task->n; i++) {
        /* Only the first TILE sums of tiles are scanned, which serves one tile more than that. */
        if (fault == TWO_LEVELS && i % TILE == 0 && i / TILE > TILE)
            state = start(task);
        if (fault == REREADS_INPUT && !inclusive)
            out[i] = (float)state;
        const double next = step(task, state, i);
        out[i] = fault == LAST_ONLY && i + 1 < task->n ? 0 : (float)(inclusive ? next : state);
        state = next;
    }
    /* It moves whole vectors to the aligned address that the input's offset implies. */
    const bool alike = ((uintptr_t)task->in - (uintptr_t)out) % (VECTOR * sizeof *out) == 0;
    if (fault == SHARED_ALIGNMENT && !alike && task->n > VECTOR)
        memmove(out, out + 1, VECTOR * sizeof *out);
}

static void saxpy(const harness_task *task)
{
    const float *x = task->in;
    float *y = task->out;
    const uint64_t n = task->variant == SKIPS_TAIL ? task->n / VECTOR * VECTOR : task->n;
    for (uint64_t i = 0; i < n; i++)
        y[i] += task->alpha.f32 * x[i];
}

void faulty_compute(const harness_task *task)
{
    if (task->primitive == HARNESS_SAXPY)
        saxpy(task);
    else if (task->primitive == HARNESS_SCAN)
        scan(task);
    else
        fold(task);
}

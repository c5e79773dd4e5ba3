/* Partial results that can be joined, one in each lane. */
#ifndef CPU_SIMD_SUMMARY_H
#define CPU_SIMD_SUMMARY_H

#include "operator.h"

#include <float.h>

/* Floating sums are kept as `total + recent`, so that small terms never meet a large sum. */
INLINE bool is_compensated(harness_op op)
{
    return FLOATING && op == HARNESS_SUM;
}

/* In the chosen lanes, moves as much of `recent` into `total` as that can hold (Kahan). */
INLINE void compensate(vector *total, vector *recent, lanes chosen)
{
    vector sum = *total + *recent;
    vector lost = *recent - (sum - *total);
    lanes is_finite = lost * 0 == 0;
    *total = vector_select(chosen, sum, *total);
    *recent = vector_select(chosen, (vector)((lanes)lost & is_finite), *recent);
}

/* A kernel_summary in each lane. */
typedef struct summaries {
    operands folded;
    vector error; /* floating sums: what rounding has left out of `folded.value` */
} summaries;

INLINE summaries summaries_of(operands folded)
{
    return (summaries){folded, vector_of(0)};
}

INLINE summaries summary_load(harness_op op, kernel_summary summary)
{
    summaries loaded = summaries_of(identity(op));
    loaded.folded.value = vector_of_value(summary.value);
    if (op == HARNESS_AFFINE)
        loaded.folded.scale = vector_of_value(summary.scale);
    if (is_compensated(op))
        loaded.error = vector_of_value(summary.error);
    return loaded;
}

/* The summary in lane 0. */
INLINE kernel_summary summary_store(harness_op op, summaries all)
{
    kernel_summary summary = {.value = vector_first(all.folded.value), .error.u64 = 0};
    if (op == HARNESS_AFFINE)
        summary.scale = vector_first(all.folded.scale);
    if (is_compensated(op))
        summary.error = vector_first(all.error);
    return summary;
}

/* Combines two summaries. Unlike `combine`, it keeps the rounding error and any NaN. */
INLINE summaries join(harness_op op, summaries earlier, summaries later)
{
    if (is_compensated(op)) {
        earlier.error += later.error + later.folded.value;
        compensate(&earlier.folded.value, &earlier.error, ~(lanes){0});
        return earlier;
    }
    return summaries_of(combine_keeping_nan(op, earlier.folded, later.folded));
}

INLINE summaries summaries_from_init(harness_op op, harness_value init)
{
    return summaries_of((operands){vector_of_value(init), identity(op).scale});
}

/* Appends one operand to each summary. A floating sum gathers them in `error`, and must be
 * compensated after KERNEL_CHAIN_STEPS. */
INLINE summaries summaries_extend(harness_op op, summaries all, operands next)
{
    if (is_compensated(op))
        all.error += next.value;
    else
        all.folded = combine_keeping_nan(op, all.folded, next);
    return all;
}

/* The outputs that summaries stand for. */
INLINE vector summaries_value(harness_op op, summaries all)
{
    return is_compensated(op) ? all.folded.value + all.error : all.folded.value;
}

/* A long product of factors below 1 can stay subnormal for ever, which some cores are very slow
 * at. It has underflowed already, so it becomes 0. */
INLINE vector flush_subnormal(vector scale)
{
#if FLOATING
    scalar least = LANE_BITS == 64 ? (scalar)DBL_MIN : FLT_MIN;
    return (vector)((lanes)scale & ~((scale < least) & (scale > -least)));
#else
    return scale;
#endif
}

/* In memory, `count` vectors of values are followed by as many of `scale` or `error`. So a loop
 * that needs only one of the two does not fill the cache with the other. */
typedef struct stored_summaries {
    vector *values, *seconds;
} stored_summaries;

INLINE stored_summaries summaries_at(const kernel_lane_summaries *room, size_t count)
{
    return (stored_summaries){(vector *)room, (vector *)room + count};
}

INLINE summaries summaries_load(harness_op op, stored_summaries stored, size_t index)
{
    summaries loaded = summaries_of((operands){stored.values[index], identity(op).scale});
    if (op == HARNESS_AFFINE)
        loaded.folded.scale = stored.seconds[index];
    if (is_compensated(op))
        loaded.error = stored.seconds[index];
    return loaded;
}

INLINE void summaries_store(harness_op op, stored_summaries stored, size_t index, summaries all)
{
    stored.values[index] = all.folded.value;
    if (op == HARNESS_AFFINE || is_compensated(op))
        stored.seconds[index] = op == HARNESS_AFFINE ? all.folded.scale : all.error;
}

#endif

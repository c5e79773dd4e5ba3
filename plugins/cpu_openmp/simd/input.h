/* Operands from a kernel_input, whatever its direction and layout, and a scan's outputs.
 *
 * A position counts operands in the order in which they are taken, and an index in the order of
 * their addresses. Lanes are in the order of positions, so kernels need not know the direction. */
#ifndef CPU_SIMD_INPUT_H
#define CPU_SIMD_INPUT_H

#include "operator.h"

INLINE bool input_is_split(harness_op op, kernel_input input)
{
    return op == HARNESS_AFFINE && input.in_b;
}

/* Plain input is forward, with interleaved pairs. */
INLINE bool input_is_plain(kernel_input input)
{
    return !input.reverse && !input.in_b;
}

/* A copy that the compiler knows to be plain. */
INLINE kernel_input input_as_plain(kernel_input input)
{
    return (kernel_input){.in = input.in, .n = input.n, .prefetch = input.prefetch};
}

/* The lowest index of the `count` operands from position `at`. */
INLINE size_t input_index(kernel_input input, size_t at, size_t count)
{
    return input.reverse ? input.n - at - count : at;
}

/* Prefetches for a loop that is loading `count` operands from `index`. */
INLINE void input_prefetch(harness_op op, kernel_input input, ptrdiff_t index, size_t count,
                           bool to_l1)
{
    if (!input.prefetch)
        return;
    /* Unsigned, because the address may lie outside the array. */
    uintptr_t offset = (uintptr_t)(index + input.prefetch) * sizeof(element);
    if (input_is_split(op, input)) {
        prefetch_range((uintptr_t)input.in + offset, count * sizeof(element), to_l1);
        prefetch_range((uintptr_t)input.in_b + offset, count * sizeof(element), to_l1);
    } else {
        size_t each = op == HARNESS_AFFINE ? 2 : 1;
        prefetch_range((uintptr_t)input.in + each * offset, each * count * sizeof(element), to_l1);
    }
}

/* As vector_load_by_block(), for interleaved pairs. */
INLINE operands pairs_load_by_block(const element *from, size_t part, size_t parts)
{
    vector low = vector_load_by_block(from, 2 * part, 2 * parts);
    vector high = vector_load_by_block(from, 2 * part + 1, 2 * parts);
    return (operands){vector_alternate(low, high, 1), vector_alternate(low, high, 0)};
}

/* A vector of operands from `index`, in the order of their addresses. */
INLINE operands operands_load(harness_op op, kernel_input input, ptrdiff_t index)
{
    const element *in = input.in;
    if (op != HARNESS_AFFINE)
        return (operands){.value = vector_load(in + index)};
    if (input.in_b)
        return (operands){vector_load((const element *)input.in_b + index),
                          vector_load(in + index)};
    return pairs_load_by_block(in + 2 * index, 0, 1);
}

/* Loads `count` elements into the lanes from `first` on, and the identity into the others. */
INLINE operands elements_load_part(harness_op op, const element *from, size_t first, size_t count)
{
    return (operands){.value = vector_load_part(identity(op).value, from, first, count)};
}

/* The same for operands, from `index`. */
INLINE operands operands_load_part(harness_op op, kernel_input input, size_t index, size_t first,
                                   size_t count)
{
    const element *in = input.in, *in_b = input.in_b;
    if (op != HARNESS_AFFINE)
        return elements_load_part(op, in + index, first, count);
    if (in_b)
        return (operands){vector_load_part(vector_of(0), in_b + index, first, count),
                          vector_load_part(vector_of(1), in + index, first, count)};
    vector low = vector_select((lane_numbers() & 1) == 0, vector_of(1), vector_of(0)), high = low;
    size_t begin = 2 * first, end = 2 * (first + count);
    size_t middle = begin > LANES ? begin : end < LANES ? end : LANES;
    if (begin < middle)
        low = vector_load_part(low, in + 2 * index, begin, middle - begin);
    if (middle < end)
        high =
            vector_load_part(high, in + 2 * index + (middle - begin), middle - LANES, end - middle);
    return (operands){vector_merge_blocks(vector_alternate(low, high, 1)),
                      vector_merge_blocks(vector_alternate(low, high, 0))};
}

INLINE operands operands_reverse(operands all)
{
    return (operands){vector_reverse(all.value), vector_reverse(all.scale)};
}

/* Loads `count` whole vectors from position `at`. */
INLINE void input_load_vectors(harness_op op, kernel_input input, size_t at, operands *loaded,
                               size_t count)
{
    if (input.reverse) {
        UNROLL
        for (size_t i = 0; i < count; i++)
            loaded[i] = operands_reverse(
                operands_load(op, input, (ptrdiff_t)(input.n - at - (i + 1) * LANES)));
    } else {
        UNROLL
        for (size_t i = 0; i < count; i++)
            loaded[i] = operands_load(op, input, (ptrdiff_t)(at + i * LANES));
    }
}

INLINE operands input_load(harness_op op, kernel_input input, size_t at)
{
    operands loaded;
    input_load_vectors(op, input, at, &loaded, 1);
    return loaded;
}

/* Loads `count` operands from position `at` into the lanes from `first` on, and the identity into
 * the others. */
INLINE operands input_load_part(harness_op op, kernel_input input, size_t at, size_t first,
                                size_t count)
{
    operands loaded = operands_load_part(op, input, input_index(input, at, count),
                                         input.reverse ? LANES - first - count : first, count);
    return input.reverse ? operands_reverse(loaded) : loaded;
}

/* Stores the values of `count` vectors, each `step` results above the one before. */
INLINE void results_store(result *to, ptrdiff_t step, const operands *outputs, size_t count,
                          bool streaming)
{
    if (streaming) {
        UNROLL
        for (size_t i = 0; i < count; i++)
            vector_stream(to + (ptrdiff_t)i * step, outputs[i].value);
    } else {
        UNROLL
        for (size_t i = 0; i < count; i++)
            vector_store(to + (ptrdiff_t)i * step, outputs[i].value);
    }
}

/* Stores the values of `count` vectors as the outputs from position `at`. It may change them. */
INLINE void output_store_vectors(const kernel_scan_job *job, size_t at, operands *outputs,
                                 size_t count)
{
    if (job->input.reverse) {
        UNROLL
        for (size_t i = 0; i < count; i++)
            outputs[i].value = vector_reverse(outputs[i].value);
    }
    results_store((result *)job->out + input_index(job->input, at, LANES),
                  job->input.reverse ? -(ptrdiff_t)LANES : (ptrdiff_t)LANES, outputs, count,
                  job->streaming);
}

/* Stores `count` lanes, from `first` on, as the outputs from position `at`. */
INLINE void output_store_part(const kernel_scan_job *job, size_t at, vector values, size_t first,
                              size_t count)
{
    if (job->input.reverse)
        values = vector_reverse(values), first = LANES - first - count;
    vector_store_part((result *)job->out + input_index(job->input, at, count), values, first,
                      count);
}

#endif

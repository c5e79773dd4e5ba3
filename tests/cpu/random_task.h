/* Seeded random folds and scans, of every shape, type and operator. */
#ifndef HARNESS_TESTS_CPU_RANDOM_TASK_H
#define HARNESS_TESTS_CPU_RANDOM_TASK_H

#include "plugin.h"

#include "base/alloc.h"
#include "model/element.h"

#include <math.h>
#include <stdlib.h>

/* A task without its arrays, and its input: `a` is for affine only, and `b` is for all. */
struct sample_task {
    harness_task task;
    int64_t *offsets;
    char *a, *b;
};

/* Mostly small, and up to `most`. */
static inline uint64_t draw_size(uint64_t *stream, uint64_t most)
{
    return draw(stream, (most >> draw(stream, 64 - (uint64_t)__builtin_clzll(most | 1))) + 1);
}

/* Runs of short, long and empty segments. */
static inline int64_t *draw_offsets(uint64_t *stream, harness_task *task)
{
    int64_t *offsets = alloc_zeroed(task->n + 70000, sizeof *offsets);
    size_t line = 0;
    while ((uint64_t)offsets[line] < task->n || (line < task->n && draw(stream, 2))) {
        uint64_t longest = draw_size(stream, draw(stream, 4) ? 600 : task->n);
        for (uint64_t run = 1 + draw_size(stream, 5000);
             run > 0 && (longest == 0 || (uint64_t)offsets[line] < task->n) &&
             line < task->n + 60000;
             run--, line++) {
            uint64_t end = (uint64_t)offsets[line] + draw(stream, longest + 1);
            offsets[line + 1] = (int64_t)(end < task->n ? end : task->n);
        }
        if (line == task->n + 60000)
            offsets[line] = (int64_t)task->n;
    }
    task->segments = line;
    return offsets;
}

static inline void draw_shape(uint64_t *stream, struct sample_task *sample, uint64_t size)
{
    harness_task *task = &sample->task;
    uint64_t kind = draw(stream, 8);
    task->outer = task->inner = task->segments = 1;
    task->n = task->length = size;
    if (kind == 0)
        return;
    if (kind <= 2) {
        task->features |= HARNESS_FEATURE_RAGGED;
        sample->offsets = draw_offsets(stream, task);
        return;
    }
    task->features |= kind <= 4 ? HARNESS_FEATURE_ROWS : HARNESS_FEATURE_COLUMNS;
    if (kind > 4)
        task->inner = kind == 5   ? 2 + draw(stream, 16)
                      : kind == 6 ? UINT64_C(16) << draw(stream, 8)
                                  : 2 + draw_size(stream, 9000);
    uint64_t rows = size / task->inner, few = draw_size(stream, draw(stream, 2) ? 40 : rows);
    uint64_t many = rows / (few + 1) + draw(stream, 2);
    bool is_tall = draw(stream, 3) == 0;
    task->outer = is_tall ? few : many;
    task->length = is_tall ? many : few;
    task->n = task->outer * task->length * task->inner;
    task->segments = task->outer * task->inner;
}

static inline void draw_operation(uint64_t *stream, harness_task *task)
{
    static const harness_type wider[ELEMENT_TYPE_COUNT] = {[HARNESS_I8] = HARNESS_I32,
                                                           [HARNESS_U8] = HARNESS_I32,
                                                           [HARNESS_I32] = HARNESS_I64,
                                                           [HARNESS_F16] = HARNESS_F32,
                                                           [HARNESS_BF16] = HARNESS_F32};
    task->type = task->out_type = (harness_type)draw(stream, ELEMENT_TYPE_COUNT);
    unsigned bytes = element_types[task->type].bytes;
    task->op = (harness_op)draw(stream, bytes > 1 ? HARNESS_AFFINE + 1 : HARNESS_AFFINE);
    task->primitive = draw(stream, 2) ? HARNESS_SCAN : HARNESS_FOLD;
    task->inclusive = task->primitive == HARNESS_SCAN && draw(stream, 2);
    task->features =
        element_types[task->type].feature | (draw(stream, 2) ? HARNESS_FEATURE_REVERSE : 0);
    if (task->op == HARNESS_AFFINE) {
        task->features |= (bytes == 2 ? HARNESS_FEATURE_HALF_AFFINE : 0) |
                          (draw(stream, 2) ? HARNESS_FEATURE_SPLIT : 0);
    } else if (task->op == HARNESS_SUM && (bytes < 4 || task->type == HARNESS_I32) &&
               draw(stream, 2)) {
        task->features |= HARNESS_FEATURE_WIDEN;
        task->out_type = wider[task->type];
    } else {
        task->in_place = task->primitive == HARNESS_SCAN && draw(stream, 2);
    }
}

/* If `is_exact`, every order of the operations gives the same result. */
static inline harness_value draw_value(uint64_t *stream, harness_type type, harness_op op,
                                       bool is_factor, bool is_exact)
{
    int64_t bits = (int64_t)hash_at(1, (*stream)++);
    if (!element_is_float(type))
        return element_from_integer(type, bits | is_factor);
    double real = (double)bits * 0x1p-63;
    if (op == HARNESS_MIN || op == HARNESS_MAX)
        return element_from_real(type, real + (real < 0 ? -1 : 1));
    if (is_factor)
        return element_from_real(type, copysign(1, real) - (is_exact ? 0 : real / 64));
    return element_from_real(type, is_exact ? copysign((double)(1 + (bits & 3)), real) : real);
}

static inline struct sample_task draw_task(uint64_t *stream, uint64_t size, bool is_exact)
{
    static const int64_t threads[] = {1, 1, 2, 3, 5};
    struct sample_task sample = {.task.size = sizeof(harness_task)};
    harness_task *task = &sample.task;
    do {
        task->params[PARAM_ISA] = (int64_t)draw(stream, ISA_COUNT);
    } while (backend->supports(&context, task) != HARNESS_OK);
    task->params[PARAM_THREADS] = threads[draw(stream, COUNT_OF(threads))];
    draw_operation(stream, task);
    draw_shape(stream, &sample, size);
    task->init = draw_value(stream, task->out_type, task->op, false, true);

    harness_type type = task->type;
    sample.a = alloc_zeroed(task->n + 1, element_types[type].bytes);
    sample.b = alloc_zeroed(task->n + 1, element_types[type].bytes);
    for (size_t i = 0; i < task->n; i++) {
        if (task->op == HARNESS_AFFINE)
            element_store(type, sample.a, i, draw_value(stream, type, task->op, true, is_exact));
        element_store(type, sample.b, i, draw_value(stream, type, task->op, false, is_exact));
    }
    for (uint64_t nans = draw(stream, 4); is_exact && nans > 1 && task->n && element_is_float(type);
         nans--)
        element_store(type, sample.b, draw(stream, task->n), element_from_real(type, NAN));
    return sample;
}

static inline void free_task(struct sample_task *sample)
{
    free(sample->offsets);
    free(sample->a);
    free(sample->b);
}

#endif

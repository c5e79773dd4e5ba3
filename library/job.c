#include "job.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define REFUSE(...) harness_fail(job_context(), HARNESS_ERROR, __VA_ARGS__)
#define LACK(...) harness_fail(job_context(), HARNESS_UNSUPPORTED, __VA_ARGS__)

/* No memory holds more, and counts of bytes stay far from overflow. */
#define MOST_ELEMENTS (UINT64_C(1) << 56)

static const struct type {
    const char *name;
    size_t bytes;
    bool is_floating;
    harness_type widened; /* the type itself if there is no wider sum */
    harness_value least, greatest;
} types[] = {
    [HARNESS_F32] = {"f32", 4, true, HARNESS_F32, {.f32 = -INFINITY}, {.f32 = INFINITY}},
    [HARNESS_F64] = {"f64", 8, true, HARNESS_F64, {.f64 = -INFINITY}, {.f64 = INFINITY}},
    [HARNESS_F16] = {"f16", 2, true, HARNESS_F32, {.f32 = -INFINITY}, {.f32 = INFINITY}},
    [HARNESS_BF16] = {"bf16", 2, true, HARNESS_F32, {.f32 = -INFINITY}, {.f32 = INFINITY}},
    [HARNESS_I8] = {"i8", 1, false, HARNESS_I32, {.i8 = INT8_MIN}, {.i8 = INT8_MAX}},
    [HARNESS_I32] = {"i32", 4, false, HARNESS_I64, {.i32 = INT32_MIN}, {.i32 = INT32_MAX}},
    [HARNESS_I64] = {"i64", 8, false, HARNESS_I64, {.i64 = INT64_MIN}, {.i64 = INT64_MAX}},
    [HARNESS_U32] = {"u32", 4, false, HARNESS_U32, {.u32 = 0}, {.u32 = UINT32_MAX}},
    [HARNESS_U64] = {"u64", 8, false, HARNESS_U64, {.u64 = 0}, {.u64 = UINT64_MAX}},
    [HARNESS_U8] = {"u8", 1, false, HARNESS_I32, {.u8 = 0}, {.u8 = UINT8_MAX}},
};

harness_context *job_context(void)
{
    static _Thread_local harness_context context = {.size = sizeof context};
    return &context;
}

static harness_status check_operation(const harness_job *job, harness_primitive primitive)
{
    static const harness_job defaults;
    if (memcmp(job->reserved, defaults.reserved, sizeof job->reserved) != 0)
        return REFUSE("`reserved` is not zero: start from a job that is all zeros");
    if ((unsigned)job->type >= sizeof types / sizeof *types)
        return LACK("there is no type %d", (int)job->type);
    if ((unsigned)job->op > HARNESS_AFFINE)
        return LACK("there is no operator %d", (int)job->op);

    const struct type *type = &types[job->type];
    const bool is_affine = job->op == HARNESS_AFFINE;
    if (primitive == HARNESS_SAXPY && !type->is_floating)
        return LACK("saxpy takes floating types, not %s", type->name);
    if (primitive == HARNESS_SAXPY &&
        (job->op || job->offsets || job->init || job->reverse || job->widen))
        return REFUSE("saxpy takes no `op`, `offsets`, `init`, `reverse` or `widen`");
    if (primitive == HARNESS_REDUCE && (is_affine || job->init))
        return REFUSE("reduce takes no %s: use fold", is_affine ? "affine" : "`init`");
    if (is_affine && type->bytes == 1)
        return LACK("affine takes types of 16 bits or more, not %s", type->name);
    if (job->in_b && !is_affine)
        return REFUSE("`in_b` is for affine only");
    if (job->widen && job->op != HARNESS_SUM)
        return LACK("only a sum can have a wider output");
    if (job->widen && type->widened == job->type)
        return LACK("a sum of %s has no wider type", type->name);
    return HARNESS_OK;
}

static harness_status set_axis(const harness_job *job, harness_task *task)
{
    if (job->dimensions < 1 || job->axis >= job->dimensions || job->axis < -job->dimensions)
        return REFUSE("axis %d is not one of %d dimensions", job->axis, job->dimensions);
    const int axis = job->axis < 0 ? job->axis + job->dimensions : job->axis;
    uint64_t nonzero_product = 1;
    for (int i = 0; i < job->dimensions; i++) {
        const uint64_t extent = job->shape[i];
        if (__builtin_mul_overflow(nonzero_product, extent ? extent : 1, &nonzero_product) ||
            nonzero_product > MOST_ELEMENTS)
            return REFUSE("the shape has more than 2^56 elements");
        if (i != axis)
            *(i < axis ? &task->outer : &task->inner) *= extent;
    }
    task->length = job->shape[axis];
    task->segments = task->outer * task->inner;
    task->n = task->segments * task->length;
    if (job->n != 0 && job->n != task->n)
        return REFUSE("n is %" PRIu64 ", but the shape has %" PRIu64 " elements", job->n, task->n);
    if (task->primitive == HARNESS_SAXPY)
        task->length = task->n, task->outer = task->inner = task->segments = 1;
    if (task->segments != 1)
        task->features |= task->inner == 1 ? HARNESS_FEATURE_ROWS : HARNESS_FEATURE_COLUMNS;
    return HARNESS_OK;
}

static harness_status set_lines(const harness_job *job, harness_task *task)
{
    if (job->n > MOST_ELEMENTS || job->segments > MOST_ELEMENTS)
        return REFUSE("`n` or `segments` is more than 2^56");
    if (!job->shape && (job->dimensions || job->axis))
        return REFUSE("`dimensions` and `axis` need a `shape`");
    if (!job->offsets && job->segments)
        return REFUSE("`segments` needs `offsets`");
    if (job->shape && job->offsets)
        return REFUSE("lines come from `shape` or from `offsets`, not from both");
    if (job->shape)
        return set_axis(job, task);
    if (job->offsets) {
        if (job->segments == 0 && job->n != 0)
            return REFUSE("the offsets give no segment for the %" PRIu64 " elements", job->n);
        task->features |= HARNESS_FEATURE_RAGGED;
        task->segments = job->segments;
    }
    return HARNESS_OK;
}

static harness_status check_arrays(const harness_task *task)
{
    const size_t bytes = types[task->type].bytes;
    const bool interleaved = task->op == HARNESS_AFFINE && !task->in_b;
    const struct array {
        const char *name;
        uintptr_t start;
        uint64_t count;
        size_t bytes;
    } arrays[] =
        {
            {"out", (uintptr_t)task->out, job_output_count(task), types[task->out_type].bytes},
            {"in", (uintptr_t)task->in, interleaved ? 2 * task->n : task->n, bytes},
            {"in_b", (uintptr_t)task->in_b, task->in_b ? task->n : 0, bytes},
            {"offsets", (uintptr_t)task->offsets, task->offsets ? task->segments + 1 : 0, 8},
        },
      *out = &arrays[0], *in = &arrays[1];

    for (const struct array *array = arrays; array < arrays + 4; array++) {
        if (array->count == 0)
            continue;
        if (!array->start)
            return REFUSE("`%s` is NULL", array->name);
        if (array->start & (array->bytes - 1))
            return REFUSE("`%s` is not aligned to %zu bytes", array->name, array->bytes);
        const bool may_overlap = array == out || (array == in && task->in_place) || !out->count;
        if (!may_overlap && array->start < out->start + out->count * out->bytes &&
            out->start < array->start + array->count * array->bytes)
            return REFUSE("`out` overlaps `%s`", array->name);
    }
    return HARNESS_OK;
}

static void set_values(const harness_job *job, harness_task *task)
{
    const struct type *type = &types[task->out_type];
    if (job->init)
        memcpy(&task->init, job->init, type->bytes == 2 ? sizeof(float) : type->bytes);
    else if (job->op == HARNESS_MIN || job->op == HARNESS_MAX)
        task->init = job->op == HARNESS_MIN ? type->greatest : type->least;
    if (job->type == HARNESS_F64)
        task->alpha.f64 = job->alpha;
    else
        task->alpha.f32 = (float)job->alpha;
}

harness_status job_to_task(const harness_job *job, harness_primitive primitive, bool inclusive,
                           harness_task *task)
{
    if (!job)
        return REFUSE("the job is NULL");
    harness_status status = check_operation(job, primitive);
    if (status != HARNESS_OK)
        return status;
    const bool is_affine = job->op == HARNESS_AFFINE;
    *task = (harness_task){
        .size = sizeof *task,
        .primitive = primitive,
        .op = job->op,
        .type = job->type,
        .n = job->n,
        .in = job->in,
        .out = job->out,
        .inclusive = inclusive,
        .in_place = primitive == HARNESS_SCAN && job->in == job->out && !is_affine && !job->widen,
        .has_nan = 1,
        .features = (job->reverse && primitive != HARNESS_REDUCE ? HARNESS_FEATURE_REVERSE : 0) |
                    (job->in_b ? HARNESS_FEATURE_SPLIT : 0) |
                    (job->widen ? HARNESS_FEATURE_WIDEN : 0) |
                    (job->type == HARNESS_U8 ? HARNESS_FEATURE_U8 : 0) |
                    (is_affine && types[job->type].bytes == 2 ? HARNESS_FEATURE_HALF_AFFINE : 0),
        .out_type = job->widen ? types[job->type].widened : job->type,
        .outer = 1,
        .length = job->n,
        .inner = 1,
        .segments = 1,
        .offsets = job->offsets,
        .in_b = job->in_b,
    };
    set_values(job, task);
    status = set_lines(job, task);
    return status == HARNESS_OK ? check_arrays(task) : status;
}

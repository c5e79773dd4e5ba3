#include "model/job.h"

#include "model/lines.h"

#include <inttypes.h>
#include <string.h>

#define HAS(field) (1U << FIELD_##field)
#define COMMON                                                                                     \
    (HAS(PRIMITIVE) | HAS(TYPE) | HAS(OUT_TYPE) | HAS(SIZE) | HAS(SHAPE) | HAS(OFFSET) |           \
     HAS(OUT_OFFSET))
#define LINES (COMMON | HAS(OP) | HAS(AXIS) | HAS(SEGMENT_LENGTH) | HAS(SEGMENTS))
#define ORDERED (LINES | HAS(INIT) | HAS(DIRECTION) | HAS(PAIRS) | HAS(B_OFFSET))

const struct primitive primitives[PRIMITIVE_COUNT] = {
    [HARNESS_REDUCE] = {"reduce", LINES, .array_output = false},
    [HARNESS_SCAN] = {"scan", ORDERED | HAS(SCAN) | HAS(IN_PLACE), .array_output = true},
    [HARNESS_FOLD] = {"fold", ORDERED, .array_output = false},
    [HARNESS_SAXPY] = {"saxpy", COMMON | HAS(ALPHA), .array_output = true},
};

const char *const op_names[OP_COUNT] = {
    [HARNESS_SUM] = "sum",
    [HARNESS_MIN] = "min",
    [HARNESS_MAX] = "max",
    [HARNESS_AFFINE] = "affine",
};

const char *const scan_kind_names[2] = {"exclusive", "inclusive"};
const char *const direction_names[2] = {"forward", "reverse"};
const char *const pairs_names[2] = {"interleaved", "split"};
const char *const feature_names[FEATURE_COUNT] = {"rows",  "columns", "ragged", "reverse",
                                                  "split", "widen",   "u8",     "half_affine"};
const char *const no_yes_names[2] = {"no", "yes"};

bool job_has(const struct job *job, enum field field)
{
    const unsigned lacks =
        (job->op == HARNESS_AFFINE ? 0 : HAS(PAIRS)) | (job->split ? 0 : HAS(B_OFFSET)) |
        (job->in_place ? HAS(OUT_OFFSET) : 0) | (job->shape.rank ? 0 : HAS(SHAPE) | HAS(AXIS)) |
        (job->lengths.kind ? 0 : HAS(SEGMENT_LENGTH));
    return (primitives[job->primitive].fields & ~lacks) >> field & 1;
}

const char *job_why_meaningless(const struct job *job)
{
    if (job->primitive == HARNESS_SAXPY && !element_is_float(job->type))
        return "saxpy needs a floating type";
    if (job->widens && job->op != HARNESS_SUM)
        return "only `sum` can have a wider `out_type`";
    if (job->widens && job->in_place)
        return "a scan with a wider `out_type` cannot be in place";
    if (job->op != HARNESS_AFFINE)
        return NULL;
    if (job->primitive == HARNESS_REDUCE)
        return "reduce may reorder its operands, and affine depends on their order; use fold";
    if (element_types[job->type].bytes == 1)
        return "affine needs a floating type, or an integer type of 32 or 64 bits";
    if (job->in_place)
        return "an affine scan reads pairs and writes single values, so it cannot be in place";
    return NULL;
}

struct job_text features_text(uint32_t features)
{
    struct job_text list = {""};
    char *end = list.text;
    for (size_t bit = 0; bit < FEATURE_COUNT; bit++)
        if (features >> bit & 1)
            end += sprintf(end, "%s%s", *list.text ? ", " : "", feature_names[bit]);
    return list;
}

struct label shape_text(const struct shape *shape)
{
    struct label label = {""};
    for (size_t i = 0, used = 0; i < shape->rank; i++, used = strlen(label.text))
        snprintf(label.text + used, sizeof label.text - used, "%s%" PRIu64, i ? "x" : "",
                 shape->dimensions[i]);
    return label;
}

bool shape_count(const struct shape *shape, uint64_t *count)
{
    uint64_t product = 1;
    *count = 1;
    for (size_t i = 0; i < shape->rank; i++) {
        const uint64_t dimension = shape->dimensions[i];
        if (dimension &&
            (__builtin_mul_overflow(product, dimension, &product) || product > JOB_MAX_ELEMENTS))
            return false;
        *count *= dimension;
    }
    return true;
}

/* A shape with a single line is a flat array, which any backend may be given. */
static uint32_t line_features(const struct job *job)
{
    const struct lines lines = job_lines(job, NULL);
    if (job_is_ragged(job))
        return HARNESS_FEATURE_RAGGED;
    return lines.inner != 1 ? HARNESS_FEATURE_COLUMNS : lines.outer != 1 ? HARNESS_FEATURE_ROWS : 0;
}

harness_task job_task(const struct job *job)
{
    const struct lines lines = job_lines(job, NULL);
    const bool half_affine = job->op == HARNESS_AFFINE && element_types[job->type].bytes == 2;
    return (harness_task){
        .size = sizeof(harness_task),
        .primitive = job->primitive,
        .op = job->op,
        .type = job->type,
        .n = job->n,
        .init = job->init,
        .alpha = job->alpha,
        .inclusive = job->inclusive,
        .in_place = job->in_place,
        .features = element_types[job->type].feature | line_features(job) |
                    (job->reverse ? HARNESS_FEATURE_REVERSE : 0) |
                    (job->split ? HARNESS_FEATURE_SPLIT : 0) |
                    (job->widens ? HARNESS_FEATURE_WIDEN : 0) |
                    (half_affine ? HARNESS_FEATURE_HALF_AFFINE : 0),
        .out_type = job_out_type(job),
        .outer = lines.outer,
        .length = lines.length,
        .inner = lines.inner,
        .segments = lines.count,
        .longest_segment = job->ragged.longest,
    };
}

unsigned job_values_per_element(const struct job *job)
{
    return job->primitive == HARNESS_SAXPY || job->op == HARNESS_AFFINE ? 2 : 1;
}

bool job_has_separate_pairs(const struct job *job)
{
    return job->primitive == HARNESS_SAXPY || job->split;
}

uint64_t job_value_index(const struct job *job, uint64_t element, unsigned which)
{
    if (job_has_separate_pairs(job))
        return which * job->n + element;
    return job->op == HARNESS_AFFINE ? 2 * element + which : element;
}

void job_store_pairs(const struct job *job, void *input, uint64_t first, size_t count,
                     const void *a, const void *b, size_t step)
{
    const size_t bytes = element_types[job->type].bytes;
    const size_t stride = job_has_separate_pairs(job) ? bytes : 2 * bytes;
    for (unsigned which = 0; which < 2; which++) {
        char *to = (char *)input + job_value_index(job, first, which) * bytes;
        for (size_t i = 0; i < count; i++)
            element_copy(to + i * stride, (const char *)(which ? b : a) + i * step * bytes, bytes);
    }
}

uint64_t job_output_count(const struct job *job)
{
    return primitives[job->primitive].array_output ? job->n : job_lines(job, NULL).count;
}

bool job_has_scalar_output(const struct job *job)
{
    return !primitives[job->primitive].array_output && !line_features(job);
}

bool job_overwrites_input(const struct job *job)
{
    return job->primitive == HARNESS_SAXPY || job->in_place;
}

#include "model/job.h"

#define HAS(field) (1U << FIELD_##field)
#define COMMON (HAS(PRIMITIVE) | HAS(TYPE) | HAS(SIZE) | HAS(OFFSET))

const struct primitive primitives[PRIMITIVE_COUNT] = {
    [HARNESS_REDUCE] = {"reduce", COMMON | HAS(OP), .array_output = false},
    [HARNESS_SCAN] = {"scan", COMMON | HAS(OP) | HAS(INIT) | HAS(SCAN) | HAS(IN_PLACE), true},
    [HARNESS_FOLD] = {"fold", COMMON | HAS(OP) | HAS(INIT), false},
    [HARNESS_SAXPY] = {"saxpy", COMMON | HAS(ALPHA), true},
};

const char *const op_names[OP_COUNT] = {
    [HARNESS_SUM] = "sum",
    [HARNESS_MIN] = "min",
    [HARNESS_MAX] = "max",
    [HARNESS_AFFINE] = "affine",
};

const char *const scan_kind_names[2] = {"exclusive", "inclusive"};
const char *const no_yes_names[2] = {"no", "yes"};

bool job_has(const struct job *job, enum field field)
{
    return primitives[job->primitive].fields >> field & 1;
}

const char *job_why_meaningless(const struct job *job)
{
    if (job->primitive == HARNESS_SAXPY && !element_is_float(job->type))
        return "saxpy needs a floating type";
    if (job->op != HARNESS_AFFINE)
        return NULL;
    if (job->primitive == HARNESS_REDUCE)
        return "reduce may reorder its operands, and affine depends on their order; use fold";
    if (element_types[job->type].bytes < 4)
        return "affine needs a type of 32 or 64 bits";
    if (job->in_place)
        return "an affine scan reads pairs and writes single values, so it cannot be in place";
    return NULL;
}

struct job_text features_text(uint32_t features)
{
    static const char *const names[] = {"rows",  "columns", "ragged", "reverse",
                                        "split", "widen",   "u8",     "half_affine"};
    struct job_text list = {""};
    char *end = list.text;
    for (size_t bit = 0; bit < sizeof names / sizeof *names; bit++)
        if (features >> bit & 1)
            end += sprintf(end, "%s%s", *list.text ? ", " : "", names[bit]);
    return list;
}

harness_task job_task(const struct job *job)
{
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
        .features = element_types[job->type].feature,
        .out_type = job->type,
        .outer = 1,
        .length = job->n,
        .inner = 1,
        .segments = 1,
    };
}

unsigned job_values_per_element(const struct job *job)
{
    return job->primitive == HARNESS_SAXPY || job->op == HARNESS_AFFINE ? 2 : 1;
}

uint64_t job_output_count(const struct job *job)
{
    return primitives[job->primitive].array_output ? job->n : 1;
}

bool job_overwrites_input(const struct job *job)
{
    return job->primitive == HARNESS_SAXPY || job->in_place;
}

/* A backend that names every feature, with a variant for each mistake that is usual with them. */
#include "model/element.h"

#include <stdlib.h>

enum fault {
    SOUND,
    LEAKS_CARRY,
    LEAKS_AT_TILE,
    INIT_ONCE,
    SKIPS_EMPTY,
    WRONG_AXIS,
    FLIPS_OUTPUT,
    WIDENS_LATE,
    NARROW_SUM,
    KEEPS_OFFSETS,
    B_LIKE_A,
    KEEPS_ANSWER,
    FAULT_COUNT
};

static const harness_variant variants[FAULT_COUNT + 1] = {
    [SOUND] = {"sound", "has no fault"},
    [LEAKS_CARRY] = {"leaks_carry", "starts each line from the end of the one before"},
    [LEAKS_AT_TILE] = {"leaks_at_tile", "does that only for a segment that starts a tile of 4096"},
    [INIT_ONCE] = {"init_once", "applies init to the first line only"},
    [SKIPS_EMPTY] = {"skips_empty", "writes no result for an empty segment"},
    [WRONG_AXIS] = {"wrong_axis", "takes columns for rows"},
    [FLIPS_OUTPUT] = {"flips_output", "reads forwards, and reverses only the output"},
    [WIDENS_LATE] = {"widens_late", "sums in the input's type, and widens the result"},
    [NARROW_SUM] = {"narrow_sum", "keeps a sum of f16 or bf16 in that type"},
    [KEEPS_OFFSETS] = {"keeps_offsets", "uses the offsets of its first call for every call"},
    [B_LIKE_A] = {"b_like_a", "is wrong unless split pairs' arrays are aligned alike"},
    [KEEPS_ANSWER] = {"keeps_answer",
                      "copies its last answer while the first 16 bytes stay the same"},
};

static int64_t *kept_offsets;
static char *kept_answer, kept_start[16];

/* Doubles hold every value that this backend meets: its integers have at most 32 bits. */
static double real_of(harness_type type, harness_value value)
{
    return element_is_float(type) ? element_to_real(type, value)
                                  : (double)element_to_integer(type, value);
}

static harness_value value_of(harness_type type, double real)
{
    return element_is_float(type) ? element_from_real(type, real)
                                  : element_from_integer(type, (int64_t)real);
}

static double step(const harness_task *task, double state, uint64_t i)
{
    const harness_type type = task->type;
    if (task->op == HARNESS_AFFINE) {
        const bool split = task->features & HARNESS_FEATURE_SPLIT;
        const bool alike = ((uintptr_t)task->in - (uintptr_t)task->in_b) % 16 == 0;
        const uint64_t b_index = task->variant == B_LIKE_A && !alike ? i - i % 4 : i;
        return real_of(type, element_load(type, task->in, split ? i : 2 * i)) * state +
               real_of(type, split ? element_load(type, task->in_b, b_index)
                                   : element_load(type, task->in, 2 * i + 1));
    }
    const double sum = state + real_of(type, element_load(type, task->in, i));
    const bool widens = task->features & HARNESS_FEATURE_WIDEN;
    return task->variant == (widens ? WIDENS_LATE : NARROW_SUM) ? real_of(type, value_of(type, sum))
                                                                : sum;
}

/* Returns the state after the line. */
static double run_line(const harness_task *task, double state, uint64_t first, uint64_t length,
                       uint64_t stride)
{
    for (uint64_t j = 0; j < length; j++) {
        const bool reverse = task->features & HARNESS_FEATURE_REVERSE;
        const uint64_t i = first + (reverse ? length - 1 - j : j) * stride;
        const double next =
            step(task, state, task->variant == FLIPS_OUTPUT ? first + j * stride : i);
        if (task->primitive == HARNESS_SCAN)
            element_store(task->out_type, task->out, i,
                          value_of(task->out_type, task->inclusive ? next : state));
        state = next;
    }
    return state;
}

static const int64_t *offsets_of(const harness_task *task)
{
    const size_t bytes = (task->segments + 1) * sizeof *task->offsets;
    if (task->variant == KEEPS_OFFSETS && task->offsets && !kept_offsets &&
        (kept_offsets = malloc(bytes)))
        memcpy(kept_offsets, task->offsets, bytes);
    return kept_offsets ? kept_offsets : task->offsets;
}

static void run_lines(const harness_task *task)
{
    const enum fault fault = task->variant;
    const int64_t *offsets = offsets_of(task);
    const uint64_t inner = fault == WRONG_AXIS ? 1 : task->inner;
    double state = 0;
    for (uint64_t line = 0; line < task->segments; line++) {
        const uint64_t first =
            offsets ? (uint64_t)offsets[line] : line / inner * task->length * inner + line % inner;
        const uint64_t length = offsets ? (uint64_t)offsets[line + 1] - first : task->length;
        const bool at_tile = offsets && first && first % 4096 == 0;
        if (!line || !(fault == LEAKS_CARRY || (fault == LEAKS_AT_TILE && at_tile)))
            state = fault == INIT_ONCE && line ? 0 : real_of(task->out_type, task->init);
        state = run_line(task, state, first, length, inner);
        if (task->primitive != HARNESS_SCAN && !(fault == SKIPS_EMPTY && offsets && !length))
            element_store(task->out_type, task->out, line, value_of(task->out_type, state));
    }
}

static harness_status run(harness_context *context, const harness_task *task)
{
    (void)context;
    const size_t bytes = (task->primitive == HARNESS_SCAN ? task->n : task->segments) *
                         element_types[task->out_type].bytes;
    if (kept_answer && memcmp(kept_start, task->in, sizeof kept_start) == 0) {
        memcpy(task->out, kept_answer, bytes);
        return HARNESS_OK;
    }
    run_lines(task);
    if (task->variant == KEEPS_ANSWER && task->n >= sizeof kept_start &&
        (kept_answer || (kept_answer = malloc(bytes)))) {
        memcpy(kept_start, task->in, sizeof kept_start);
        memcpy(kept_answer, task->out, bytes);
    }
    return HARNESS_OK;
}

static harness_status supports(harness_context *context, const harness_task *task)
{
    const bool is_float = task->type == HARNESS_F32 || element_types[task->type].bytes == 2;
    if (task->op == HARNESS_SUM ? is_float || task->type == HARNESS_U8
                                : task->op == HARNESS_AFFINE && is_float)
        return HARNESS_OK;
    return harness_fail(context, HARNESS_UNSUPPORTED, "sum and affine, on a few types");
}

static void finish(harness_context *context, harness_task *task)
{
    (void)context, (void)task;
    free(kept_offsets);
    free(kept_answer);
    kept_offsets = NULL;
    kept_answer = NULL;
}

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend backend = {
        .size = sizeof backend,
        .name = "faulty_shapes",
        .help = "one deliberate fault per variant",
        .reduce = run,
        .scan = run,
        .fold = run,
        .supports = supports,
        .variants = variants,
        .finish = finish,
        .features = 2 * HARNESS_FEATURE_HALF_AFFINE - 1,
    };
    return &backend;
}

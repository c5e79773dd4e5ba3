/* A backend with a variant for each mistake that the harness must catch. */
#include "faults.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const harness_variant variants[FAULT_COUNT + 1] = {
    [SOUND] = {"sound", "has no fault"},
    [DROPS_ONE] = {"drops_one", "leaves out one element of 2^24 or more"},
    [DOUBLES_ONE] = {"doubles_one", "counts one element of 2^24 or more twice"},
    [MAX_ADDS] = {"max_adds", "adds the partial results of tiles, whatever the operator"},
    [MAX_FROM_ZERO] = {"max_from_zero", "starts a max from zero"},
    [MIN_FROM_LARGEST] = {"min_from_largest", "starts a min from the largest finite value"},
    [LOSES_NAN] = {"loses_nan", "overlooks a NaN in one lane of 32"},
    [ALWAYS_INCLUSIVE] = {"always_inclusive", "gives an inclusive scan for an exclusive one"},
    [LAST_ONLY] = {"last_only", "gets only a scan's last output right"},
    [TWO_LEVELS] = {"two_levels", "scans wrongly past index 262,655"},
    [REREADS_INPUT] = {"rereads_input", "writes before it reads, which fails in place"},
    [INIT_TWICE] = {"init_twice", "applies init twice"},
    [SWAPS_OPERANDS] = {"swaps_operands", "takes neighbouring affine pairs in the wrong order"},
    [HALF_PRECISION] = {"half_precision", "cuts f32 inputs to the precision of f16"},
    [ROUNDS_UP] = {"rounds_up", "rounds every partial sum upwards: inexact, but not wrong"},
    [TRUNCATES] = {"truncates", "accumulates floats in an integer"},
    [SKIPS_HEAD] = {"skips_head", "starts at the first aligned address"},
    [SKIPS_TAIL] = {"skips_tail", "ends a saxpy at the last whole vector"},
    [INTEGER_MIN] = {"integer_min", "compares the bits of a min that is not below 0 as integers"},
    [FLUSHES_SUBNORMALS] = {"flushes_subnormals", "takes subnormal inputs for zero"},
    [FIXED_POINT] = {"fixed_point", "accumulates in steps of 2^-60"},
    [SHARED_ALIGNMENT] = {"shared_alignment", "takes the output to be aligned like the input"},
    [ONE_OFFSET] = {"one_offset", "drops an element if the input starts 11 into a vector of 16"},
    [UNWRITTEN] = {"unwritten", "leaves the output as it was"},
    [NAN_OUTPUT] = {"nan_output", "answers NaN"},
    [MODIFIES_INPUT] = {"modifies_input", "uses its input as scratch memory"},
    [OVERRUNS] = {"overruns", "writes one element past the output"},
    [FIRST_CALL_ONLY] = {"first_call_only", "never clears its accumulator between calls"},
    [PREVIOUS_ANSWER] = {"previous_answer", "answers with the result of the call before"},
    [FIRST_ANSWER] = {"first_answer", "answers with the result of its plan's first call"},
    [EARLY_RESULT] = {"early_result", "returns from run_to_host before the result is there"},
    [QUEUE_RACE] = {"queue_race", "goes wrong if calls are queued with no sync between them"},
    [PRINTS] = {"prints", "is right, but writes to stdout and stderr"},
    [CRASHES] = {"crashes", "dies of a signal"},
    [EXITS] = {"exits", "calls exit(0)"},
    [HANGS] = {"hangs", "never returns"},
    [IGNORES_SIGTERM] = {"ignores_sigterm", "never returns, and ignores SIGTERM"},
};

static const harness_param params[] = {
    {"from", "the least size that shows the fault", .default_value = 0},
    {.name = NULL},
};

static struct plan {
    unsigned calls, queued;
    float last_answer;
} plan;

static harness_status supports(harness_context *context, const harness_task *task)
{
    return task->type == HARNESS_F32 ? HARNESS_OK
                                     : harness_fail(context, HARNESS_UNSUPPORTED, "f32 only");
}

static harness_status prepare(harness_context *context, harness_task *task)
{
    (void)context;
    plan = (struct plan){0};
    if (task->n < (uint64_t)task->params[0])
        task->variant = SOUND;
    if (task->variant == PRINTS) {
        puts("chatter on stdout");
        fputs("chatter on stderr\n", stderr);
    }
    return HARNESS_OK;
}

static void harm_process(enum fault fault)
{
    if (fault == CRASHES)
        abort();
    if (fault == EXITS)
        exit(EXIT_SUCCESS);
    if (fault == IGNORES_SIGTERM)
        signal(SIGTERM, SIG_IGN);
    if (fault == HANGS || fault == IGNORES_SIGTERM)
        for (;;)
            pause();
}

static void spoil_answer(enum fault fault, float *answer)
{
    const float right = *answer;
    if (fault == NAN_OUTPUT)
        *answer = NAN;
    if (fault == FIRST_CALL_ONLY || (fault == QUEUE_RACE && plan.queued))
        *answer += plan.last_answer;
    if ((fault == PREVIOUS_ANSWER || fault == FIRST_ANSWER) && plan.calls)
        *answer = plan.last_answer;
    plan = (struct plan){plan.calls + 1, plan.queued + 1, fault == FIRST_ANSWER ? *answer : right};
}

static harness_status run(harness_context *context, const harness_task *task)
{
    (void)context;
    const enum fault fault = task->variant;
    const uint64_t outputs =
        task->primitive == HARNESS_SCAN || task->primitive == HARNESS_SAXPY ? task->n : 1;
    float *out = task->out;
    harm_process(fault);
    if (fault == UNWRITTEN)
        return HARNESS_OK;
    faulty_compute(task);
    if (outputs)
        spoil_answer(fault, &out[outputs - 1]);
    if (fault == MODIFIES_INPUT && task->n)
        ((float *)task->in)[task->n / 2] = 0;
    if (fault == OVERRUNS)
        out[outputs] = 0;
    return HARNESS_OK;
}

static harness_status drain(harness_context *context)
{
    (void)context;
    plan.queued = 0;
    return HARNESS_OK;
}

static harness_status run_to_host(harness_context *context, const harness_task *task,
                                  harness_primitive_fn *primitive, void *result)
{
    const harness_status status = primitive(context, task);
    if (task->variant != EARLY_RESULT)
        *(float *)result = *(const float *)task->out;
    return status == HARNESS_OK ? drain(context) : status;
}

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend backend = {
        .size = sizeof backend,
        .name = "faulty",
        .help = "one deliberate fault per variant",
        .reduce = run,
        .scan = run,
        .fold = run,
        .saxpy = run,
        .supports = supports,
        .variants = variants,
        .params = params,
        .prepare = prepare,
        .sync = drain,
        .run_to_host = run_to_host,
    };
    return &backend;
}

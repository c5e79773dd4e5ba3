/* The cpu_vendor plugin's table. */
#include "rivals.h"

#include <stddef.h>

enum { SERIAL, OMP, PSTL, OPENBLAS, VARIANT_COUNT };

static const harness_variant variants[VARIANT_COUNT + 1] = {
    [SERIAL] = {"serial", "a plain loop on one thread"},
    [OMP] = {"omp", "plain OpenMP: parallel for simd, with reduction or inscan"},
    [PSTL] = {"pstl", "the parallel STL on oneTBB"},
    [OPENBLAS] = {"openblas", "OpenBLAS's saxpy and daxpy"},
};

/* For a variant that was not built, `absence` says why. */
static const struct {
    const rival *built;
    const char *absence;
} rivals[VARIANT_COUNT] = {
    [SERIAL] = {.built = &rival_serial},
    [OMP] = {.built = &rival_omp},
#ifdef PSTL_ABSENCE
    [PSTL] = {.absence = PSTL_ABSENCE},
#else
    [PSTL] = {.built = &rival_pstl},
#endif
#ifdef OPENBLAS_ABSENCE
    [OPENBLAS] = {.absence = OPENBLAS_ABSENCE},
#else
    [OPENBLAS] = {.built = &rival_openblas},
#endif
};

static const harness_param params[] = {
    [HOST_PARAM_THREADS] = {"threads", "threads; auto is all of them, at every size",
                            HOST_THREADS_VALUES, .variants = "omp pstl openblas"},
    [HOST_PARAM_ISA] = {HOST_ISA_PARAM, .variants = "serial omp pstl"},
    {.name = NULL},
};

static harness_status supports(harness_context *context, const harness_task *task)
{
    const rival *chosen = rivals[task->variant].built;
    if (!chosen)
        return harness_fail(context, HARNESS_UNAVAILABLE, "not built: %s",
                            rivals[task->variant].absence);
    harness_status status = host_check_isa(context, task);
    return status == HARNESS_OK && chosen->supports ? chosen->supports(context, task) : status;
}

static harness_status prepare(harness_context *context, harness_task *task)
{
    harness_status status = supports(context, task);
    if (status == HARNESS_OK)
        status = host_choose_isa(context, task);
    if (status == HARNESS_OK)
        task->plan = rivals[task->variant].built->start(task);
    return status;
}

static harness_status run(harness_context *context, const harness_task *task)
{
    (void)context;
    rival_kernel *kernel = task->plan;
    const uint64_t lines = rival_line_count(task);
    if (lines > 1 && rivals[task->variant].built->run_lines)
        rivals[task->variant].built->run_lines(task, kernel);
    else
        kernel(task, (line_range){0, lines});
    return HARNESS_OK;
}

static void finish(harness_context *context, harness_task *task)
{
    (void)context;
    const rival *chosen = rivals[task->variant].built;
    if (chosen->stop)
        chosen->stop();
}

static void facts(harness_context *context, harness_fact_fn *emit, void *sink)
{
    host_facts(context, emit, sink);
    for (size_t i = 0; i < VARIANT_COUNT; i++)
        if (rivals[i].built && rivals[i].built->facts)
            rivals[i].built->facts(emit, sink);
}

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend backend = {
        .size = sizeof backend,
        .name = "cpu_vendor",
        .help = "the usual CPU alternatives: a loop, OpenMP, the parallel STL, OpenBLAS",
        .reduce = run,
        .scan = run,
        .fold = run,
        .saxpy = run,
        .supports = supports,
        .variants = variants,
        .params = params,
        .facts = facts,
        .prepare = prepare,
        .finish = finish,
        .features = RIVAL_LINES | HARNESS_FEATURE_REVERSE | HARNESS_FEATURE_SPLIT |
                    HARNESS_FEATURE_WIDEN | HARNESS_FEATURE_U8 | HARNESS_FEATURE_HALF_AFFINE,
    };
    return &backend;
}

/* The `serial` and `omp` variants: which loop does a task, and how threads share its lines. */
#include "rivals.h"

#include <omp.h>
#include <sys/param.h>

enum {
    SIMD_LENGTH = 32,       /* on shorter lines, `omp simd` costs more to start than it saves */
    CHUNKS_PER_THREAD = 16, /* of ragged lines, so that a thread with long ones takes fewer */
    COLUMN_GRAIN = 16       /* a thread gets a multiple of this many columns: a cache line of f32 */
};

static rival_kernel *serial_start(harness_task *task)
{
    static rival_finder *const serial[HOST_ISA_COUNT] = {HOST_EACH_ISA(serial_find)};
    static rival_finder *const columns[HOST_ISA_COUNT] = {HOST_EACH_ISA(columns_find)};
    const bool has_columns = rival_uses(task, HARNESS_FEATURE_COLUMNS);
    return (has_columns ? columns : serial)[task->params[HOST_PARAM_ISA]](task);
}

const rival rival_serial = {.start = serial_start};

/* Why OpenMP's reductions cannot do one of the task's lines, or NULL if they can. */
static const char *reduction_obstacle(const harness_task *task)
{
    if (task->op == HARNESS_AFFINE)
        return "OpenMP does not promise to keep a reduction's operands in order";
    if (task->primitive == HARNESS_SCAN && task->in_place && !task->inclusive)
        return "OpenMP's exclusive scan writes an element before it reads it";
    if (task->has_nan && task->op != HARNESS_SUM)
        return "OpenMP's min and max do not promise to keep a NaN";
    return NULL;
}

/* With lines to share out, each thread can fall back on the serial loop. */
static harness_status openmp_supports(harness_context *context, const harness_task *task)
{
    const char *obstacle = rival_uses(task, RIVAL_LINES) ? NULL : reduction_obstacle(task);
    return obstacle ? harness_fail(context, HARNESS_UNSUPPORTED, "%s", obstacle) : HARNESS_OK;
}

static rival_kernel *openmp_start(harness_task *task)
{
    static rival_finder *const simd[HOST_ISA_COUNT] = {HOST_EACH_ISA(simd_find)};
    static rival_finder *const threaded[HOST_ISA_COUNT] = {HOST_EACH_ISA(threaded_find)};
    const uint64_t lines = rival_line_count(task);
    const bool reduces = !rival_uses(task, RIVAL_LINES) ||
                         (!rival_uses(task, HARNESS_FEATURE_COLUMNS) && !reduction_obstacle(task) &&
                          task->n >= SIMD_LENGTH * lines);
    int threads = rival_choose_threads(task, omp_get_max_threads());
    if (!reduces || lines != 1) /* each line belongs to one thread */
        threads = (int)MAX(1, MIN(lines, (uint64_t)threads));
    task->params[HOST_PARAM_THREADS] = threads;
    host_start_team(threads);
    if (!reduces)
        return serial_start(task);
    return (threads > 1 && lines == 1 ? threaded : simd)[task->params[HOST_PARAM_ISA]](task);
}

static void openmp_run_lines(const harness_task *task, rival_kernel *kernel)
{
    const size_t lines = task->segments, threads = (size_t)task->params[HOST_PARAM_THREADS];
    if (threads == 1) {
        kernel(task, (line_range){0, lines});
    } else if (rival_uses(task, HARNESS_FEATURE_RAGGED)) {
        const size_t chunk = howmany(lines, threads * CHUNKS_PER_THREAD);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (size_t first = 0; first < lines; first += chunk)
            kernel(task, (line_range){first, MIN(first + chunk, lines)});
    } else {
        const size_t chunk = roundup(howmany(lines, threads), MIN(task->inner, COLUMN_GRAIN));
#pragma omp parallel for schedule(static) num_threads(threads)
        for (size_t first = 0; first < lines; first += chunk)
            kernel(task, (line_range){first, MIN(first + chunk, lines)});
    }
}

static void openmp_stop(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

const rival rival_omp = {.supports = openmp_supports,
                         .start = openmp_start,
                         .run_lines = openmp_run_lines,
                         .stop = openmp_stop};

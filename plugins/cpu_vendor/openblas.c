/* The `openblas` variant. Loading the library starts a spinning thread on every core, so it is
 * loaded only when it is first needed. */
#include "rivals.h"

#include <dlfcn.h>
#include <stdbool.h>

/* BLAS counts in an int. */
enum { LONGEST_CALL = 1 << 30 };

static struct {
    void (*saxpy)(int n, float alpha, const float *x, int x_step, float *y, int y_step);
    void (*daxpy)(int n, double alpha, const double *x, int x_step, double *y, int y_step);
    void (*set_threads)(int threads);
    int (*get_threads)(void);
    char *(*get_config)(void);
    int (*end_threads)(void); /* NULL in a build without threads; the next call restarts them */
    int usual_threads;
} blas;

static void stop(void)
{
    if (blas.end_threads)
        blas.end_threads();
}

/* On failure, dlerror() says why. */
static bool load(void)
{
    if (blas.saxpy)
        return true;
    void *library = dlopen(OPENBLAS_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return false;
    blas.saxpy = dlsym(library, "cblas_saxpy");
    blas.daxpy = dlsym(library, "cblas_daxpy");
    blas.set_threads = dlsym(library, "openblas_set_num_threads");
    blas.get_threads = dlsym(library, "openblas_get_num_threads");
    blas.get_config = dlsym(library, "openblas_get_config");
    blas.end_threads = dlsym(library, "blas_thread_shutdown_");
    blas.usual_threads = blas.get_threads();
    stop();
    return true;
}

static harness_status supports(harness_context *context, const harness_task *task)
{
    if (task->primitive != HARNESS_SAXPY ||
        (task->type != HARNESS_F32 && task->type != HARNESS_F64))
        return harness_fail(context, HARNESS_UNSUPPORTED, "BLAS offers only saxpy, in f32 and f64");
    if (task->type == HARNESS_F32 ? task->alpha.f32 == 0 : task->alpha.f64 == 0)
        return harness_fail(
            context, HARNESS_UNSUPPORTED,
            "with alpha = 0 BLAS reads nothing, and so loses a NaN or infinity in x");
    return load() ? HARNESS_OK : harness_fail(context, HARNESS_UNAVAILABLE, "%s", dlerror());
}

static void axpy(const harness_task *task, line_range lines)
{
    (void)lines;
    for (uint64_t at = 0; at < task->n; at += LONGEST_CALL) {
        int n = task->n - at < LONGEST_CALL ? (int)(task->n - at) : LONGEST_CALL;
        if (task->type == HARNESS_F32)
            blas.saxpy(n, task->alpha.f32, (const float *)task->in + at, 1, (float *)task->out + at,
                       1);
        else
            blas.daxpy(n, task->alpha.f64, (const double *)task->in + at, 1,
                       (double *)task->out + at, 1);
    }
}

static rival_kernel *start(harness_task *task)
{
    blas.set_threads(rival_choose_threads(task, blas.usual_threads));
    task->params[HOST_PARAM_THREADS] = blas.get_threads(); /* its build sets a limit */
    return axpy;
}

static void facts(harness_fact_fn *emit, void *sink)
{
    if (load())
        emit(sink, "library.openblas", blas.get_config());
}

const rival rival_openblas = {.supports = supports, .start = start, .stop = stop, .facts = facts};

/* A backend whose facts say what a worker's threads really get. */
#include <harness/backend.h>

#include <omp.h>
#include <sched.h>

static harness_status reduce(harness_context *context, const harness_task *task)
{
    (void)task;
    return harness_fail(context, HARNESS_UNSUPPORTED, "this backend only has facts");
}

static void facts(harness_context *context, harness_fact_fn *emit, void *sink)
{
    (void)context;
    int threads = 0, fewest_cpus = CPU_SETSIZE;
#pragma omp parallel reduction(+ : threads) reduction(min : fewest_cpus)
    {
        cpu_set_t allowed;
        sched_getaffinity(0, sizeof allowed, &allowed);
        fewest_cpus = CPU_COUNT(&allowed);
        threads++;
    }
    char text[64];
    snprintf(text, sizeof text, "%d threads on %d CPUs", threads, fewest_cpus);
    emit(sink, "census", text);
}

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend backend = {
        .size = sizeof backend, .name = "census", .reduce = reduce, .facts = facts};
    return &backend;
}

/* For call_cost.py: times a job through the library, or through the plugin's own table as the
 * harness calls it. With ON_GPU it is built for the CUDA library. */
#include "job.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

#ifdef ON_GPU
#define CALL(name, job, stream) harness_cuda_##name(job, stream)
#else
#define CALL(name, job, stream) ((void)(stream), harness_##name(job))
#endif

#pragma GCC visibility push(default)
void open_plugin(const char *path);
double finished_us(void);
double time_library_us(const harness_job *job, bool scans, int calls, struct CUstream_st *stream);
double time_plugin_us(const harness_job *job, bool scans, int calls);
#pragma GCC visibility pop

static const harness_backend *backend;
static harness_context context = {.size = sizeof context};

static void check(harness_status status)
{
    if (status == HARNESS_OK)
        return;
    fprintf(stderr, "a call failed with status %d. %s\n", status, context.message);
    exit(1);
}

void open_plugin(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    const harness_backend *(*table)(void) = plugin ? dlsym(plugin, "harness_backend_v1") : NULL;
    if (!table) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    backend = table();
    if (backend->open)
        check(backend->open(&context));
}

/* The time, once the device is idle. */
double finished_us(void)
{
    if (backend->sync_device)
        check(backend->sync_device(&context));
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Of the second of two batches of calls, like each function below. */
double time_library_us(const harness_job *job, bool scans, int calls, struct CUstream_st *stream)
{
    double start_us = 0;
    for (int call = -calls; call < calls; call++) {
        if (call == 0)
            start_us = finished_us();
        check(scans ? CALL(inclusive_scan, job, stream) : CALL(reduce, job, stream));
    }
    return finished_us() - start_us;
}

double time_plugin_us(const harness_job *job, bool scans, int calls)
{
    harness_task task;
    check(job_to_task(job, scans ? HARNESS_SCAN : HARNESS_REDUCE, scans, &task));
    for (size_t i = 0; backend->params[i].name; i++)
        task.params[i] = backend->params[i].default_value;
    check(backend->prepare(&context, &task));
    double start_us = 0;
    for (int call = -calls; call < calls; call++) {
        if (call == 0)
            start_us = finished_us();
        check((scans ? backend->scan : backend->reduce)(&context, &task));
    }
    const double elapsed_us = finished_us() - start_us;
    if (backend->finish)
        backend->finish(&context, &task);
    return elapsed_us;
}

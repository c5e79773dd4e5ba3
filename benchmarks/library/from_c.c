/* Times jobs through the library, and through the plugin's own table as the harness calls it, in
 * turns and on the same arrays. With ON_GPU it is built for the CUDA library.
 *
 * Usage: library_from_c PLUGIN. Prints CSV, with the median time of one call among many in a row.
 */
#include "job.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifdef ON_GPU
static struct CUstream_st *stream;
#define CALL(name, job) harness_cuda_##name(job, stream)
#else
#define CALL(name, job) harness_##name(job)
#endif

enum { MOST_ELEMENTS = 1 << 26, ROW_LENGTH = 1024, SEGMENT_LENGTH = 32 };
enum { ROUNDS = 11, LEAST_BATCH_US = 5000 };

static const harness_backend *backend;
static harness_context context = {.size = sizeof context};

static void check(harness_status status)
{
    if (status == HARNESS_OK)
        return;
    fprintf(stderr, "a call failed with status %d. %s\n", status, context.message);
    exit(1);
}

/* An array where the backend wants it, whose 64-bit words rise from 0 by `step`. */
static void *make_array(size_t bytes, int64_t step)
{
    const size_t huge_page = 2 << 20;
    int64_t *host = aligned_alloc(huge_page, (bytes / huge_page + 1) * huge_page);
    check(host ? HARNESS_OK : HARNESS_NO_MEMORY);
    madvise(host, bytes, MADV_HUGEPAGE);
    for (size_t i = 0; i < bytes / sizeof *host; i++)
        host[i] = (int64_t)i * step;
    if (!backend->allocate)
        return host;
    void *device = NULL;
    check(backend->allocate(&context, HARNESS_DEVICE_MEMORY, bytes, &device));
    check(backend->upload(&context, device, host, bytes));
    free(host);
    return device;
}

static double finished_us(void)
{
    if (backend->sync_device)
        check(backend->sync_device(&context));
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Through the plugin if there is a `task`. Batches double, which warms up, until one is long. */
static double time_calls(const harness_job *job, bool scans, const harness_task *task)
{
    for (int calls = 2;; calls *= 2) {
        const double start = finished_us();
        for (int call = 0; call < calls; call++)
            if (task)
                check((scans ? backend->scan : backend->reduce)(&context, task));
            else
                check(scans ? CALL(inclusive_scan, job) : CALL(reduce, job));
        const double elapsed_us = finished_us() - start;
        if (elapsed_us >= LEAST_BATCH_US)
            return elapsed_us / calls;
    }
}

static int compare_times(const void *one, const void *other)
{
    const double *a = one, *b = other;
    return (*a > *b) - (*a < *b);
}

static void time_job(const harness_job *job, bool scans, const char *lines)
{
    double plugin_us[ROUNDS], library_us[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        harness_task task;
        check(job_to_task(job, scans ? HARNESS_SCAN : HARNESS_REDUCE, scans, &task));
        for (size_t i = 0; backend->params[i].name; i++)
            task.params[i] = backend->params[i].default_value;
        check(backend->prepare(&context, &task));
        plugin_us[round] = time_calls(job, scans, &task);
        if (backend->finish)
            backend->finish(&context, &task);
        library_us[round] = time_calls(job, scans, NULL);
        usleep(2000); /* until the library's threads sleep */
    }
    qsort(plugin_us, ROUNDS, sizeof(double), compare_times);
    qsort(library_us, ROUNDS, sizeof(double), compare_times);
    printf("%s,%s,%llu,%.3f,%.3f\n", scans ? "inclusive_scan" : "reduce", lines,
           (unsigned long long)job->n, plugin_us[ROUNDS / 2], library_us[ROUNDS / 2]);
}

int main(int argc, char **argv)
{
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    const harness_backend *(*table)(void) = plugin ? dlsym(plugin, "harness_backend_v1") : NULL;
    if (!table) {
        fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "usage: library_from_c PLUGIN");
        return 2;
    }
    backend = table();
    if (backend->open)
        check(backend->open(&context));
#ifdef ON_GPU
    /* A non-blocking stream, like the plugin's, from the driver that the plugin has loaded. */
    int (*create_stream)(struct CUstream_st **, unsigned) =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuStreamCreate");
    check(create_stream && create_stream(&stream, 1) == 0 ? HARNESS_OK : HARNESS_UNAVAILABLE);
#endif
    static harness_job flat;
    flat.in = make_array(MOST_ELEMENTS * sizeof(float), 0);
    flat.out = make_array(MOST_ELEMENTS * sizeof(float), 0);
    static const int64_t *offsets;
    offsets = make_array((MOST_ELEMENTS / SEGMENT_LENGTH + 1) * sizeof *offsets, SEGMENT_LENGTH);

    puts("call,lines,n,plugin_us,c_us");
    const uint64_t sizes[] = {1000, 1 << 22, MOST_ELEMENTS};
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++) {
        const bool scans = i % 2;
        flat.n = sizes[i / 2];
        time_job(&flat, scans, "flat");
        if (flat.n % ROW_LENGTH != 0)
            continue;
        harness_job rows = flat, ragged = flat;
        const uint64_t shape[] = {flat.n / ROW_LENGTH, ROW_LENGTH};
        rows.shape = shape, rows.dimensions = 2, rows.axis = 1;
        time_job(&rows, scans, "rows");
        ragged.offsets = offsets, ragged.segments = flat.n / SEGMENT_LENGTH;
        time_job(&ragged, scans, "ragged");
    }
    return 0;
}

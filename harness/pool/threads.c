#include "pool/threads.h"

#include "base/alloc.h"
#include "base/machine.h"

#include <stdlib.h>
#include <strings.h>

/* Each library reads its count as it loads. None knows about CPU quotas. */
static const char *const count_variables[] = {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                                              "MKL_NUM_THREADS"};

#define SAME_CPUS "all backends run on the same CPUs; choose them with taskset or numactl"
#define SAME_COUNT "all backends get the same number of threads; set it with OMP_NUM_THREADS"

/* These would apply to OpenMP alone. With any of the first four, loading OpenMP also pins the main
 * thread to one CPU, and then oneTBB and OpenBLAS start all of their threads there. */
static const struct {
    const char *name, *reason;
} ignored_variables[] = {
    {"OMP_PROC_BIND", SAME_CPUS},     {"OMP_PLACES", SAME_CPUS},
    {"GOMP_CPU_AFFINITY", SAME_CPUS}, {"KMP_AFFINITY", SAME_CPUS},
    {"OMP_DYNAMIC", SAME_COUNT},      {"OMP_MAX_ACTIVE_LEVELS", SAME_COUNT},
};

void threads_set_environment(bool is_reference)
{
    char count[16];
    snprintf(count, sizeof count, "%u", is_reference ? machine_cpus() : machine_backend_threads());
    for (size_t i = 0; i < COUNT_OF(count_variables); i++)
        setenv(count_variables[i], count, true);
    for (size_t i = 0; i < COUNT_OF(ignored_variables); i++)
        unsetenv(ignored_variables[i].name);
    unsetenv("OMP_THREAD_LIMIT"); /* the count already obeys it */
    if (is_reference)
        setenv("OMP_WAIT_POLICY", "passive", true);
}

void threads_print_ignored(FILE *stream)
{
    for (size_t i = 0; i < COUNT_OF(ignored_variables); i++) {
        const char *value = getenv(ignored_variables[i].name);
        if (value && *value && strcasecmp(value, "false") != 0)
            fprintf(stream, "harness: %s is ignored: %s\n", ignored_variables[i].name,
                    ignored_variables[i].reason);
    }
}

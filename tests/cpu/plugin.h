/* What the tests of cpu_openmp share: the loaded plugin, and seeded random numbers. */
#ifndef HARNESS_TESTS_CPU_PLUGIN_H
#define HARNESS_TESTS_CPU_PLUGIN_H

#include "unit.h"

#include "base/hash.h"

#include <dlfcn.h>
#include <harness/backend.h>

enum { PARAM_THREADS, PARAM_ISA };
enum { ISA_COUNT = 3 };

static void *library;
static const harness_backend *backend;
static harness_context context = {.size = sizeof context};

static inline int load_plugin(void **state)
{
    (void)state;
    library = dlopen(PLUGIN, RTLD_NOW);
    if (!library)
        return -1;
    backend = ((const harness_backend *(*)(void))dlsym(library, "harness_backend_v1"))();
    return 0;
}

static inline uint64_t draw(uint64_t *stream, uint64_t bound)
{
    return hash_below(hash_at(1, (*stream)++), bound);
}

#endif

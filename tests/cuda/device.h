/* What the tests of cuda:tuned share. They need a GPU, and test the plugin that the variable PLUGIN
 * names. */
#ifndef TESTS_CUDA_DEVICE_H
#define TESTS_CUDA_DEVICE_H

#include "unit.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "harness/backend.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77, LONGEST = 1 << 28, SLACK = 64 };

static const harness_backend *backend;
static harness_context context = {.size = sizeof context};
static uint32_t *device_in, *device_out;

static inline void prepare(harness_task *task)
{
    task->size = sizeof *task;
    assert_int_equal(backend->prepare(&context, task), HARNESS_OK);
}

static inline void call(const harness_task *task)
{
    harness_primitive_fn *slots[] = {backend->reduce, backend->scan, backend->fold, backend->saxpy};
    assert_int_equal(slots[task->primitive](&context, task), HARNESS_OK);
}

static inline void upload(void *device, const void *host, uint64_t words)
{
    assert_int_equal(backend->upload(&context, device, host, 4 * words), HARNESS_OK);
}

static inline void *downloaded(const void *device, uint64_t words)
{
    void *host = alloc_zeroed(words, 4);
    assert_int_equal(backend->download(&context, host, device, 4 * words), HARNESS_OK);
    return host;
}

static inline void assert_device_holds(const void *device, const void *expected, uint64_t words)
{
    void *got = downloaded(device, words);
    assert_true(memcmp(got, expected, 4 * words) == 0);
    free(got);
}

static inline uint32_t *random_words(uint64_t count, uint64_t seed)
{
    uint32_t *words = alloc_zeroed(count, sizeof *words);
    for (uint64_t i = 0; i < count; i++)
        words[i] = (uint32_t)hash_at(seed, i);
    return words;
}

static inline harness_status allocate(uint32_t **array)
{
    const uint64_t bytes = sizeof **array * (LONGEST + SLACK);
    return backend->allocate(&context, HARNESS_DEVICE_MEMORY, bytes, (void **)array);
}

/* Returns the status with which the test should exit, if that is not EXIT_SUCCESS. */
static inline int open_device(void)
{
    const char *path = getenv("PLUGIN");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", path ? dlerror() : "set PLUGIN to the path of libcuda.so");
        return EXIT_FAILURE;
    }
    backend = ((const harness_backend *(*)(void))dlsym(library, "harness_backend_v1"))();
    if (backend->open(&context) || allocate(&device_in) || allocate(&device_out)) {
        puts(context.message);
        return SKIPPED;
    }
    return EXIT_SUCCESS;
}

#endif

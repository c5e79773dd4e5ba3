/* The CUDA half of a Python worker: a library of its own, so that the rest builds without CUDA. */
#ifndef HARNESS_PYTHON_GPU_H
#define HARNESS_PYTHON_GPU_H

#include <harness/backend.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct python_gpu {
    harness_backend table; /* cuda_common's */
    void *(*stream)(const harness_context *context);
    /* Holds the stream for up to `limit_s` while it makes some calls. They wait for the GPU if they
     * have not returned by then. */
    harness_status (*call_waits)(harness_context *context, harness_status (*call)(void),
                                 double limit_s, bool *waits);
};

__attribute__((visibility("default"))) const struct python_gpu *python_gpu_get(void);

#ifdef __cplusplus
}
#endif

#endif

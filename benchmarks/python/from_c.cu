/* Launches saxpy_kernel from C. */
#include "saxpy_kernel.cuh"

#include <harness/cuda.cuh>

static harness_status supports(harness_context *context, const harness_task *task)
{
    return task->type == HARNESS_F32 && task->n
               ? HARNESS_OK
               : harness_fail(context, HARNESS_UNSUPPORTED, "f32 only, and not empty");
}

static harness_status saxpy(harness_context *context, const harness_task *task)
{
    saxpy_kernel<<<(task->n + 255) / 256, 256, 0, harness_cuda::stream(context)>>>(
        task->alpha.f32, static_cast<const float *>(task->in), static_cast<float *>(task->out),
        task->n);
    return harness_cuda::launched(context);
}

const harness_backend *harness_backend_v1(void)
{
    static harness_backend table = harness_cuda::backend("from_c", "saxpy_kernel, from C");
    table.supports = supports;
    table.saxpy = saxpy;
    return &table;
}

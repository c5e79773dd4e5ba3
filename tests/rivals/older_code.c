/* A backend whose code was compiled for device 0, and so is old for device 1. */
#include <harness/backend.h>

static harness_status saxpy(harness_context *context, const harness_task *task)
{
    (void)context;
    for (uint64_t i = 0; i < task->n; i++)
        ((float *)task->out)[i] += task->alpha.f32 * ((const float *)task->in)[i];
    return HARNESS_OK;
}

static int32_t runs_older_code(harness_context *context)
{
    return context->device_index > 0;
}

const harness_backend *harness_backend_v1(void)
{
    static const harness_param params[] = {{.name = "device"}, {.name = NULL}};
    static const harness_backend backend = {.size = sizeof backend,
                                            .name = "older",
                                            .saxpy = saxpy,
                                            .params = params,
                                            .runs_older_code = runs_older_code};
    return &backend;
}

/* The cuda backend's table: our tuned kernels first, then the classic ones. */
#include "classic/classic.cuh"
#include "tuned/plan.cuh"

#include <harness/cuda.cuh>

namespace tuned
{
namespace
{

const harness_variant variants[] = {
    {"tuned", "one launch per call, at the memory's speed; floating results repeat bit for bit"},
    {},
};

harness_status prepare(harness_context *context, harness_task *task)
{
    static Plan plan;
    task->plan = &plan;
    if (cudaError_t error = plan_task(plan, *task, properties(context).multiProcessorCount))
        return check(context, error, "loading a kernel");
    if (harness_status status = scratch(context, plan.scratch_bytes, &plan.scratch))
        return status;
    return check(context, clear_scratch(plan, stream(context)), "clearing scratch memory");
}

harness_status run(harness_context *context, const harness_task *task)
{
    return check(context, run_task(*static_cast<Plan *>(task->plan), *task, stream(context)),
                 "kernel launch");
}

harness_backend table()
{
    harness_backend slots = backend("cuda", "Our own CUDA kernels");
    slots.reduce = slots.scan = slots.fold = slots.saxpy = run;
    slots.variants = variants;
    slots.prepare = prepare;
    slots.run_to_host = poll_result;
    slots.features = HARNESS_FEATURE_ROWS | HARNESS_FEATURE_COLUMNS | HARNESS_FEATURE_RAGGED |
                     HARNESS_FEATURE_REVERSE | HARNESS_FEATURE_SPLIT | HARNESS_FEATURE_WIDEN |
                     HARNESS_FEATURE_U8 | HARNESS_FEATURE_HALF_AFFINE;
    return slots;
}

} // namespace
} // namespace tuned

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend table = classic::add_variants(tuned::table());
    return &table;
}

// The `pstl` variant: the standard library's parallel algorithms, on oneTBB.
#include "rivals.h"

#include <algorithm>
#include <omp.h>
#include <optional>
#include <string>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/version.h>

namespace
{

std::optional<tbb::global_control> thread_limit;

harness_status supports(harness_context *context, const harness_task *task)
{
    if (rival_uses(task, ~HARNESS_FEATURE_U8))
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "pstl is built only for flat arrays, without reverse, split pairs, "
                            "widening or 16-bit affine");
    if (task->has_nan && (task->op == HARNESS_MIN || task->op == HARNESS_MAX))
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "the standard library's min and max do not promise to keep a NaN");
    if (task->primitive == HARNESS_SCAN && task->in_place && !task->inclusive)
        return harness_fail(
            context, HARNESS_UNSUPPORTED,
            "libstdc++'s parallel exclusive scan writes an element before it reads it");
    return HARNESS_OK;
}

rival_kernel *start(harness_task *task)
{
    static rival_finder *const finders[HOST_ISA_COUNT] = {HOST_EACH_ISA(pstl_find)};
    // oneTBB reads no environment variable, so it is given OpenMP's count.
    const int threads = std::min(rival_choose_threads(task, omp_get_max_threads()),
                                 tbb::info::default_concurrency());
    task->params[HOST_PARAM_THREADS] = threads;
    thread_limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
    return finders[task->params[HOST_PARAM_ISA]](task);
}

void facts(harness_fact_fn *emit, void *sink)
{
    emit(sink, "library.onetbb", TBB_runtime_version());
    emit(sink, "library.libstdc++", std::to_string(_GLIBCXX_RELEASE).c_str());
}

} // namespace

// Idle workers go to sleep by themselves within a fraction of a millisecond.
const rival rival_pstl = {supports, start, nullptr, facts, nullptr};

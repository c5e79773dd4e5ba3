/* The cpu_openmp plugin's table. */
#include "ceilings.h"
#include "parallel.h"

static const harness_variant variants[] = {
    {"tuned", "SIMD kernels that read memory once; floating results repeat bit for bit"},
    {NULL, NULL},
};

static const harness_param params[] = {
    [HOST_PARAM_THREADS] = {"threads", "OpenMP threads; auto takes fewer for small inputs",
                            HOST_THREADS_VALUES},
    [HOST_PARAM_ISA] = {HOST_ISA_PARAM},
    {.name = NULL},
};

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend backend = {
        .size = sizeof backend,
        .name = "cpu_openmp",
        .help = "tuned CPU kernels: SIMD and OpenMP",
        .reduce = parallel_fold,
        .scan = parallel_scan,
        .fold = parallel_fold,
        .saxpy = parallel_saxpy,
        .supports = host_check_isa,
        .variants = variants,
        .params = params,
        .facts = host_facts,
        .prepare = plan_prepare,
        .finish = plan_finish,
        .copy = ceilings_copy,
        .read = ceilings_read,
        .features = HARNESS_FEATURE_ROWS | HARNESS_FEATURE_COLUMNS | HARNESS_FEATURE_RAGGED |
                    HARNESS_FEATURE_REVERSE | HARNESS_FEATURE_SPLIT | HARNESS_FEATURE_WIDEN |
                    HARNESS_FEATURE_U8 | HARNESS_FEATURE_HALF_AFFINE,
    };
    return &backend;
}

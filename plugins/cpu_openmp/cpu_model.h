/* The differences between CPUs that the tuning depends on. */
#ifndef CPU_MODEL_H
#define CPU_MODEL_H

#include <stdbool.h>

static inline bool cpu_is_amd(void)
{
#ifdef __x86_64__
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}

/* Whether a scan can read the shared cache at full speed, without prefetches. That is so on Zen 5,
 * which is the first AMD core with this instruction. */
static inline bool cpu_has_fast_shared_cache(void)
{
#ifdef __x86_64__
    return cpu_is_amd() && __builtin_cpu_supports("avx512vp2intersect");
#else
    return false;
#endif
}

#endif

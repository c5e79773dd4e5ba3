#include "host.h"

#include <omp.h>
#include <string.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

static const struct {
    const char *name, *flags;
} isas[HOST_ISA_COUNT] = {
    {"baseline", CPU_FLAGS_baseline},
#ifdef __x86_64__
    {"avx2", CPU_FLAGS_avx2},
    {"avx512", CPU_FLAGS_avx512},
#endif
};

host_isa host_widest_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return HOST_AVX512;
    /* Every CPU with these two has F16C, which not every compiler can ask about. */
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return HOST_AVX2;
#endif
    return HOST_BASELINE;
}

harness_status host_check_isa(harness_context *context, const harness_task *task)
{
    host_isa widest = host_widest_isa();
    if (task->params[HOST_PARAM_ISA] <= (int64_t)widest)
        return HARNESS_OK;
    return harness_fail(context, HARNESS_UNAVAILABLE,
                        "this CPU lacks that instruction set; its widest is isa=%s",
                        isas[widest].name);
}

harness_status host_choose_isa(harness_context *context, harness_task *task)
{
    if (task->params[HOST_PARAM_ISA] == HARNESS_AUTO)
        task->params[HOST_PARAM_ISA] = host_widest_isa();
    return host_check_isa(context, task);
}

void host_move_to_free_cpu(cpu_set_t *taken)
{
    cpu_set_t allowed[8], unused[8]; /* one set is too small for a kernel with over 1,024 CPUs */
    if (CPU_ISSET(sched_getcpu(), taken) && sched_getaffinity(0, sizeof allowed, allowed) == 0) {
        memcpy(unused, allowed, sizeof unused);
        CPU_XOR(unused, allowed, taken);
        CPU_AND(unused, unused, allowed);
        /* This moves the thread at once, or fails if every allowed CPU is taken. */
        if (sched_setaffinity(0, sizeof unused, unused) == 0)
            sched_setaffinity(0, sizeof allowed, allowed);
    }
    CPU_SET(sched_getcpu(), taken);
}

void host_start_team(int threads)
{
    cpu_set_t taken = {{0}};
#pragma omp parallel num_threads(threads)
#pragma omp critical
    host_move_to_free_cpu(&taken);
}

static void emit_number(harness_fact_fn *emit, void *sink, const char *key, int number)
{
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    emit(sink, key, text);
}

void host_facts(harness_context *context, harness_fact_fn *emit, void *sink)
{
    (void)context;
    host_isa isa = host_widest_isa();
    emit(sink, "compiler", COMPILER);
    emit(sink, "flags", isas[isa].flags);
    emit(sink, "isa", isas[isa].name);
    emit_number(emit, sink, "threads", omp_get_max_threads());
    emit_number(emit, sink, "library.openmp", _OPENMP);
}

/* What the CPU plugins share: their parameters, the choice of instruction set, and their facts. */
#ifndef CPU_HOST_H
#define CPU_HOST_H

#include <harness/backend.h>
#include <sched.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum host_isa { HOST_BASELINE, HOST_AVX2, HOST_AVX512, HOST_ISA_COUNT } host_isa;

enum { HOST_TYPE_COUNT = HARNESS_U8 + 1, HOST_OP_COUNT = HARNESS_AFFINE + 1 };

/* In a source that is compiled once per instruction set, NAME_baseline, NAME_avx2 and so on. */
#define HOST_ISA_NAME(name) HOST_JOIN(name, CPU_ISA)
#define HOST_JOIN(name, isa) HOST_JOIN_EXPANDED(name, isa)
#define HOST_JOIN_EXPANDED(name, isa) name##_##isa

/* The initialisers of an array, indexed by host_isa, of the addresses of those names. */
#ifdef __x86_64__
#define HOST_EACH_ISA(name) &name##_baseline, &name##_avx2, &name##_avx512
#else
#define HOST_EACH_ISA(name) &name##_baseline
#endif

/* The two parameters that every CPU plugin has: their indices, and initialisers for their rows. */
enum { HOST_PARAM_THREADS, HOST_PARAM_ISA };
#define HOST_THREADS_VALUES .default_value = HARNESS_AUTO, .min = 1, .max = 1024
#define HOST_ISA_PARAM                                                                             \
    .name = "isa", .help = "instruction set; auto is the widest that this CPU has",                \
    .default_value = HARNESS_AUTO, .choices = "baseline avx2 avx512"

host_isa host_widest_isa(void);

/* HARNESS_UNAVAILABLE if the task asks for an instruction set that this CPU lacks. */
harness_status host_check_isa(harness_context *context, const harness_task *task);

/* The same check, after replacing `auto` in the task. */
harness_status host_choose_isa(harness_context *context, harness_task *task);

/* Moves the calling thread off any CPU in `taken`, without pinning it, and adds its own. Linux may
 * start or wake two threads on one CPU while another is idle, and leave them there for longer than
 * a measurement lasts. Call it from one thread at a time. */
void host_move_to_free_cpu(cpu_set_t *taken);

/* Starts OpenMP's threads, each on a CPU of its own, so that no timed call has to. */
void host_start_team(int threads);

/* The `facts` slot: compiler, flags, isa, threads and the OpenMP version. */
void host_facts(harness_context *context, harness_fact_fn *emit, void *sink);

#ifdef __cplusplus
}
#endif

#endif

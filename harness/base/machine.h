/* What this process may use of the host, after container and Slurm limits. */
#ifndef HARNESS_BASE_MACHINE_H
#define HARNESS_BASE_MACHINE_H

#include "base/error.h"

#include <pthread.h>
#include <stdint.h>

/* How many CPUs were allowed at start-up, before any plugin's runtime narrowed them. */
unsigned machine_allowed_cpus(void);

/* Makes a new thread run on the allowed CPU of this index, or with -1 on any of them. */
void machine_set_thread_cpu(pthread_attr_t *attributes, int index);

/* Moves the calling thread to a CPU, without pinning it. A thread that may not run there stays. */
void machine_move_to_cpu(int cpu);

/* How many threads can run at once: those CPUs, or fewer under a quota. */
unsigned machine_cpus(void);

/* The threads that each CPU backend gets by default: that many, or fewer if OMP_NUM_THREADS or
 * OMP_THREAD_LIMIT says so. */
unsigned machine_backend_threads(void);

/* Memory that can be filled now without being killed or throttled. */
uint64_t machine_free_bytes(void);

/* Fails with "need X of memory, and Y is free" unless that much is. */
bool machine_require_bytes(uint64_t bytes, struct error *error);

/* The last-level caches of the allowed CPUs, added up. */
uint64_t machine_cache_bytes(void);

/* The processor's model name. */
const char *machine_cpu_name(void);

#endif

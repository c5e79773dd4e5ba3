/* What this process may use of the host, after container and Slurm limits. */
#ifndef HARNESS_BASE_MACHINE_H
#define HARNESS_BASE_MACHINE_H

#include <sched.h>
#include <stdint.h>

/* The CPUs allowed at start-up, before any plugin's runtime narrowed them. */
const cpu_set_t *machine_cpu_set(void);

/* How many threads can run at once: those CPUs, or fewer under a quota. */
unsigned machine_cpus(void);

/* The threads that each CPU backend gets by default: that many, or fewer if OMP_NUM_THREADS or
 * OMP_THREAD_LIMIT says so. */
unsigned machine_backend_threads(void);

/* Memory that can be filled now without waking the out-of-memory killer. */
uint64_t machine_free_bytes(void);

/* The last-level caches of the allowed CPUs, added up. */
uint64_t machine_cache_bytes(void);

/* The processor's model name. */
const char *machine_cpu_name(void);

#endif

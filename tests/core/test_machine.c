/* The host's limits, on a made-up kernel with many CPUs and a control group. With NO_AFFINITY set,
 * sched_getaffinity always fails. */
#include "unit.h"

#include "base/machine.h"
#include "base/parallel.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names. */
int __wrap_sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set);
FILE *__wrap_fopen(const char *path, const char *mode);

int __wrap_sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    (void)pid;
    if (getenv("NO_AFFINITY") || size < CPU_ALLOC_SIZE(4096)) {
        errno = EINVAL;
        return -1;
    }
    CPU_ZERO_S(size, set);
    for (int cpu = 2000; cpu < 2003; cpu++)
        CPU_SET_S(cpu, size, set);
    return 0;
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    static char *const files[][2] = {
        {"/proc/self/cgroup", "0::/job\n"},
        {"/sys/fs/cgroup//job/memory.max", "max\n"},
        {"/sys/fs/cgroup//job/memory.high", "3000000\n"},
        {"/sys/fs/cgroup//job/memory.current", "1000000\n"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        if (strcmp(path, files[i][0]) == 0)
            return fmemopen(files[i][1], strlen(files[i][1]), mode);
    return NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void count_items(void *total, uint64_t begin, uint64_t end)
{
    *(_Atomic uint64_t *)total += end - begin;
}

static void work_is_done_whatever_the_affinity(void **state)
{
    (void)state;
    assert_int_equal(machine_allowed_cpus(),
                     getenv("NO_AFFINITY") ? sysconf(_SC_NPROCESSORS_ONLN) : 3);
    _Atomic uint64_t total = 0;
    parallel_for(1000, 10, count_items, (void *)&total);
    assert_int_equal(total, 1000);
}

static void the_throttling_limit_bounds_memory(void **state)
{
    (void)state;
    assert_int_equal(machine_free_bytes(), 2000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_is_done_whatever_the_affinity),
        cmocka_unit_test(the_throttling_limit_bounds_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/machine.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/text.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Words such as "max", and the -1 that means no limit, give `otherwise`. */
static double number_or(const char *text, double otherwise)
{
    char *end = NULL;
    const double number = text ? strtod(text, &end) : -1;
    return end != text && number >= 0 ? number : otherwise;
}

static double read_number(const char *folder, const char *file, const char *key, double otherwise)
{
    char value[256];
    return files_read_line(folder, file, key, value) ? number_or(value, otherwise) : otherwise;
}

/* The least that `limit_of` finds in this process's control group or any above it. Version 1 has
 * a tree per controller; version 2 has one tree, listed with no controller. */
static double least_in_groups(const char *controller, double (*limit_of)(const char *folder))
{
    double least = INFINITY;
    FILE *stream = fopen("/proc/self/cgroup", "re");
    if (!stream)
        return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, stream);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (!rest || (*controllers && !strstr(controllers, controller)))
            continue;
        char *folder = alloc_format("/sys/fs/cgroup/%s%s", controllers, strsep(&rest, "\n"));
        for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0')
            least = fmin(least, limit_of(folder));
        free(folder);
    }
    fclose(stream);
    return least;
}

static double group_cpus(const char *folder)
{
    char value[256];
    if (files_read_line(folder, "cpu.max", "", value))
        return number_or(value, INFINITY) / number_or(strchr(value, ' '), 1);
    return read_number(folder, "cpu.cfs_quota_us", "", INFINITY) /
           read_number(folder, "cpu.cfs_period_us", "", 1);
}

static double group_free_bytes(const char *folder)
{
    static const struct {
        const char *limit, *used, *cached[2];
    } versions[] = {
        {"memory.max", "memory.current", {"inactive_file ", "active_file "}},
        {"memory.limit_in_bytes",
         "memory.usage_in_bytes",
         {"total_inactive_file ", "total_active_file "}},
    };
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        /* Past memory.high the kernel throttles the group, which would distort the timings. */
        const double limit = fmin(read_number(folder, versions[i].limit, "", INFINITY),
                                  read_number(folder, "memory.high", "", INFINITY));
        if (isfinite(limit)) /* Cached files count as used, but the kernel drops them first. */
            return limit - read_number(folder, versions[i].used, "", 0) +
                   read_number(folder, "memory.stat", versions[i].cached[0], 0) +
                   read_number(folder, "memory.stat", versions[i].cached[1], 0);
    }
    return INFINITY;
}

/* One cpu_set_t has 1,024 CPUs, and sched_getaffinity fails with it on a kernel that has more. */
enum { MOST_CPUS = 8192 };
typedef cpu_set_t cpu_mask[MOST_CPUS / CPU_SETSIZE];
static cpu_mask allowed_cpus;

static bool has_cpu(const cpu_set_t *mask, int cpu)
{
    return CPU_ISSET_S(cpu, sizeof(cpu_mask), mask);
}

__attribute__((constructor)) static void remember_cpus(void)
{
    /* Some sandboxes refuse the call. Then all online CPUs count. */
    if (sched_getaffinity(0, sizeof allowed_cpus, allowed_cpus) != 0)
        for (long cpu = MAX(sysconf(_SC_NPROCESSORS_ONLN), 1); cpu-- > 0;)
            CPU_SET_S(cpu, sizeof allowed_cpus, allowed_cpus);
}

unsigned machine_allowed_cpus(void)
{
    return (unsigned)CPU_COUNT_S(sizeof allowed_cpus, allowed_cpus);
}

void machine_set_thread_cpu(pthread_attr_t *attributes, int index)
{
    cpu_mask one = {{{0}}};
    for (int cpu = 0, seen = 0; cpu < MOST_CPUS && seen <= index; cpu++)
        if (has_cpu(allowed_cpus, cpu) && seen++ == index)
            CPU_SET_S(cpu, sizeof one, one);
    pthread_attr_setaffinity_np(attributes, sizeof one, index < 0 ? allowed_cpus : one);
}

void machine_move_to_cpu(int cpu)
{
    cpu_mask allowed, one = {{{0}}};
    if (cpu < 0 || sched_getaffinity(0, sizeof allowed, allowed) != 0 || !has_cpu(allowed, cpu))
        return;
    CPU_SET_S(cpu, sizeof one, one);
    sched_setaffinity(0, sizeof one, one);
    sched_setaffinity(0, sizeof allowed, allowed);
}

unsigned machine_cpus(void)
{
    static unsigned cpus;
    if (!cpus) {
        const double quota = fmin(least_in_groups("cpu", group_cpus),
                                  number_or(getenv("SLURM_CPUS_PER_TASK"), INFINITY));
        cpus = (unsigned)fmax(1, fmin(machine_allowed_cpus(), quota));
    }
    return cpus;
}

unsigned machine_backend_threads(void)
{
    static const char *const limits[] = {"OMP_NUM_THREADS", "OMP_THREAD_LIMIT"};
    double threads = machine_cpus();
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const double limit = number_or(getenv(limits[i]), 0);
        if (limit >= 1)
            threads = fmin(threads, limit);
    }
    return (unsigned)threads;
}

/* Slurm sites without control groups poll a job's memory, and kill it past these figures. */
static double slurm_bytes(void)
{
    const double per_cpu =
        number_or(getenv("SLURM_MEM_PER_CPU"), 0) * number_or(getenv("SLURM_CPUS_ON_NODE"), 1);
    const double mebibytes = number_or(getenv("SLURM_MEM_PER_NODE"), per_cpu);
    return mebibytes > 0 ? mebibytes * 1024 * 1024 : INFINITY;
}

uint64_t machine_free_bytes(void)
{
    double bytes = 1024 * read_number("/proc", "meminfo", "MemAvailable", 0x1p50);
    bytes = fmin(bytes, fmin(least_in_groups("memory", group_free_bytes), slurm_bytes()));
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        bytes = fmin(bytes, (double)address_space.rlim_cur -
                                1024 * read_number("/proc/self", "status", "VmSize", 0));
    return (uint64_t)fmax(bytes, 0);
}

bool machine_require_bytes(uint64_t bytes, struct error *error)
{
    /* Finding the limits reads several files, which is not worth it for small amounts. */
    const uint64_t free_bytes = bytes < 1 << 20 ? bytes : machine_free_bytes();
    return bytes <= free_bytes || error_set(error, "need %s of memory, and %s is free",
                                            text_bytes(bytes).text, text_bytes(free_bytes).text);
}

uint64_t machine_cache_bytes(void)
{
    static uint64_t total;
    if (total)
        return total;
    cpu_mask counted = {{{0}}}; /* each cache is known by the first CPU that shares it */
    for (int cpu = 0; cpu < MOST_CPUS; cpu++) {
        for (int index = 4; index >= 0 && has_cpu(allowed_cpus, cpu); index--) {
            char *folder = alloc_format("/sys/devices/system/cpu/cpu%d/cache/index%d", cpu, index);
            const uint64_t kibibytes = (uint64_t)read_number(folder, "size", "", 0);
            const int first = (int)read_number(folder, "shared_cpu_list", "", cpu);
            free(folder);
            if (kibibytes == 0)
                continue;
            total += has_cpu(counted, first) ? 0 : kibibytes * 1024;
            CPU_SET_S(first, sizeof counted, counted);
            break;
        }
    }
    if (!total) /* Sandboxes hide the caches; assume a large one, so that eviction still works. */
        total = 64 << 20;
    return total;
}

const char *machine_cpu_name(void)
{
    static char name[256];
    struct utsname system;
    if (!*name && !files_read_line("/proc", "cpuinfo", "model name", name) && uname(&system) == 0)
        snprintf(name, sizeof name, "%s CPU", system.machine);
    return name;
}

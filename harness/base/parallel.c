#include "base/parallel.h"

#include "base/alloc.h"
#include "base/machine.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/param.h>

struct share {
    parallel_fn *body;
    void *argument;
    uint64_t begin, end;
    pthread_t thread;
    bool started;
};

static void *run_share(void *pointer)
{
    const struct share *share = pointer;
    share->body(share->argument, share->begin, share->end);
    return NULL;
}

static bool start_share(struct share *share, int cpu_index)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    machine_set_thread_cpu(&attributes, cpu_index);
    const bool started = pthread_create(&share->thread, &attributes, run_share, share) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

struct thread_group {
    unsigned threads;
    struct share shares[];
};

struct thread_group *parallel_start(uint64_t count, uint64_t grain, parallel_fn *body,
                                    void *argument)
{
    const uint64_t grains = count / grain;
    const unsigned threads = grains < 2 ? 1 : (unsigned)MIN(machine_cpus(), grains);
    struct thread_group *group = alloc_zeroed(1, sizeof *group + threads * sizeof *group->shares);
    group->threads = threads;
    for (unsigned k = 0; k < threads; k++) {
        struct share *share = &group->shares[k];
        const uint64_t end = k + 1 == threads ? count : grains * (k + 1) / threads * grain;
        *share = (struct share){body, argument, grains * k / threads * grain, end, 0, false};
        /* With fewer threads than CPUs, the scheduler knows better which CPUs are idle. */
        share->started =
            threads > 1 && start_share(share, threads == machine_allowed_cpus() ? (int)k : -1);
    }
    return group;
}

void parallel_finish(struct thread_group *group)
{
    for (unsigned k = 0; k < group->threads; k++) {
        if (group->shares[k].started)
            pthread_join(group->shares[k].thread, NULL);
        else
            run_share(&group->shares[k]);
    }
    free(group);
}

void parallel_for(uint64_t count, uint64_t grain, parallel_fn *body, void *argument)
{
    parallel_finish(parallel_start(count, grain, body, argument));
}

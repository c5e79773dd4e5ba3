#include "thread_pool.h"

#include <errno.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPINS_PER_YIELD = 1 << 11, /* tens of microseconds; by then the awaited thread has no core */
    YIELDS_BEFORE_EARLY_SLEEP = 4,
    YIELDS_BEFORE_SLEEP = 1 << 8 /* some milliseconds, as long as OpenMP's own threads spin */
};

struct thread_pool {
    /* The current call, which idle threads spin on. A call whose `work` is NULL ends them. */
    alignas(SHARED_LINE_BYTES) _Atomic uint64_t call;
    thread_pool_work *work;
    const harness_task *task;
    size_t used_threads;
    _Atomic size_t yields_before_sleep;

    alignas(SHARED_LINE_BYTES) _Atomic size_t sleepers;
    size_t threads, granted;
    size_t spins_per_yield; /* a power of two */
    pthread_t opener;
    pthread_mutex_t lock;
    pthread_cond_t call_started;
    cpu_set_t used_cpus; /* the CPUs that awake threads run on; guarded by `lock` */
    sem_t opened, stopped;
    summary_slot results[]; /* one per thread */
};

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

/* One step of a spin wait. `count` numbers the steps from 1. */
static void spin_once(const thread_pool *pool, size_t count)
{
    if ((count & (pool->spins_per_yield - 1)) == 0)
        sched_yield();
    else
#ifdef __x86_64__
        __builtin_ia32_pause();
#else
        __asm__ volatile("isb");
#endif
}

void thread_pool_post(summary_slot *slot, uint64_t call)
{
    atomic_store_explicit(&slot->call, call, memory_order_release);
}

void thread_pool_wait(const thread_pool *pool, const summary_slot *slots, size_t count,
                      uint64_t call)
{
    for (size_t spins = 1;; spins++) {
        /* Looking at all of them each time lets their cache misses overlap. */
        uint64_t missing = 0;
        for (size_t i = 0; i < count; i++)
            missing |= atomic_load_explicit(&slots[i].call, memory_order_acquire) ^ call;
        if (!missing)
            return;
        spin_once(pool, spins);
    }
}

/* A thread going to sleep increments `sleepers` and then reads `call`; start_call() writes `call`
 * and then reads `sleepers`. All four accesses are sequentially consistent, so at least one side
 * sees the other, and no wake-up is lost. */
static void sleep_until(thread_pool *pool, uint64_t call)
{
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (pool->call != call)
        pthread_cond_wait(&pool->call_started, &pool->lock);
    pool->sleepers--;
    host_move_to_free_cpu(&pool->used_cpus);
    pthread_mutex_unlock(&pool->lock);
}

static void wait_for_call(thread_pool *pool, uint64_t call)
{
    for (size_t spins = 1; pool->call != call; spins++) {
        if (spins < pool->spins_per_yield * pool->yields_before_sleep)
            spin_once(pool, spins);
        else
            sleep_until(pool, call);
    }
}

static uint64_t start_call(thread_pool *pool, thread_pool_work *work, const harness_task *task)
{
    pool->work = work;
    pool->task = task;
    uint64_t call = ++pool->call;
    if (pool->sleepers) {
        pthread_mutex_lock(&pool->lock);
        CPU_ZERO(&pool->used_cpus);
        host_move_to_free_cpu(&pool->used_cpus);
        pthread_mutex_unlock(&pool->lock);
        pthread_cond_broadcast(&pool->call_started);
    }
    return call;
}

static void run_calls(thread_pool *pool, size_t thread)
{
    sleep_until(pool, 1);
    for (uint64_t call = 1; pool->work; wait_for_call(pool, ++call)) {
        if (thread < pool->used_threads)
            pool->work(pool->task, thread, call, &pool->results[thread].summaries);
        thread_pool_post(&pool->results[thread], call);
    }
}

/* A parallel region cannot outlive the function that opens it, so an extra thread opens this one.
 * That thread then sleeps, which leaves its core free for the caller even under OMP_PROC_BIND. */
static void *open_region(void *argument)
{
    thread_pool *pool = argument;
    omp_set_dynamic(0);
#pragma omp parallel num_threads(pool->threads)
    if (omp_get_thread_num() > 0) {
        run_calls(pool, (size_t)omp_get_thread_num());
    } else {
        pool->granted = (size_t)omp_get_num_threads();
        sem_post(&pool->opened);
        wait_for(&pool->stopped);
    }
    omp_pause_resource_all(omp_pause_soft);
    return NULL;
}

static void do_nothing(const harness_task *task, size_t thread, uint64_t call, tile_summaries *out)
{
    (void)task, (void)thread, (void)call, (void)out;
}

thread_pool *thread_pool_start(size_t threads)
{
    size_t bytes = sizeof(thread_pool) + threads * sizeof(summary_slot);
    thread_pool *pool = aligned_alloc(alignof(thread_pool), bytes);
    if (!pool)
        return NULL;
    memset(pool, 0, bytes);
    pool->threads = pool->used_threads = threads;
    pool->yields_before_sleep = YIELDS_BEFORE_SLEEP;
    pool->spins_per_yield = threads > (size_t)omp_get_num_procs() ? 1 : SPINS_PER_YIELD;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->call_started, NULL);
    sem_init(&pool->opened, 0, 0);
    sem_init(&pool->stopped, 0, 0);
    if (pthread_create(&pool->opener, NULL, open_region, pool) != 0) {
        free(pool);
        return NULL;
    }
    wait_for(&pool->opened);
    if (pool->granted < threads) {
        thread_pool_stop(pool);
        return NULL;
    }
    /* Once all threads sleep, an empty call wakes them, which moves each to a CPU of its own. */
    while (pool->sleepers < threads - 1)
        sched_yield();
    thread_pool_run(pool, do_nothing, NULL);
    return pool;
}

void thread_pool_stop(thread_pool *pool)
{
    start_call(pool, NULL, NULL);
    sem_post(&pool->stopped);
    pthread_join(pool->opener, NULL);
    free(pool);
}

void thread_pool_use(thread_pool *pool, size_t threads)
{
    pool->used_threads = threads;
}

void thread_pool_sleep_early(thread_pool *pool)
{
    pool->yields_before_sleep = YIELDS_BEFORE_EARLY_SLEEP;
}

const summary_slot *thread_pool_run(thread_pool *pool, thread_pool_work *work,
                                    const harness_task *task)
{
    uint64_t call = start_call(pool, work, task);
    work(task, 0, call, &pool->results[0].summaries);
    thread_pool_wait(pool, pool->results + 1, pool->threads - 1, call);
    return pool->results;
}

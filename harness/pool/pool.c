#include "pool/pool.h"

#include "base/alloc.h"
#include "base/machine.h"
#include "base/paths.h"
#include "pool/plugin_file.h"
#include "pool/process.h"
#include "pool/python.h"
#include "pool/shared.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const double BASE_TIMEOUT_S = 60;
static const double SLOWEST_BYTES_PER_S = 20e6;

struct worker {
    struct pool *pool;
    struct worker *next;
    char *plugin;
    int device;
    bool is_reference, asked;
    const struct backend_info
        *backend; /* NULL while it serves only as the reference or for ceilings */
    struct stat loaded_file;
    struct variant owner; /* the only variant that it serves, if this has a backend */
    bool is_exclusive;    /* its device takes one process at a time */
    double warmed_s;
    struct process process;
    unsigned launches;       /* that opened */
    struct outcome unusable; /* why the first one did not */
    struct opened opened;
};

struct pool {
    struct worker *workers;
    struct shared shared;
    int log_fd;
    const char *wrapper;
    struct error close_failure; /* the first, or "" */
    uint64_t host_limit;        /* what was free at the start */
};

struct pool *pool_create(int log_fd, const char *wrapper)
{
    struct pool *pool = alloc_zeroed(1, sizeof *pool);
    *pool = (struct pool){.log_fd = log_fd, .wrapper = wrapper, .host_limit = machine_free_bytes()};
    shared_create(&pool->shared);
    return pool;
}

bool pool_destroy(struct pool *pool, struct error *error)
{
    while (pool->workers) {
        struct worker *worker = pool->workers;
        pool->workers = worker->next;
        worker_close(worker);
        free(worker->plugin);
        free(worker);
    }
    const bool fine = !*pool->close_failure.message;
    *error = pool->close_failure;
    shared_destroy(&pool->shared);
    free(pool);
    return fine;
}

bool pool_is_wrapped(const struct pool *pool)
{
    return pool->wrapper != NULL;
}

static struct worker *find_worker(struct pool *pool, const char *plugin, int device,
                                  bool is_reference)
{
    struct worker *worker = pool->workers;
    for (; worker; worker = worker->next)
        if (worker->device == device && worker->is_reference == is_reference &&
            !worker->owner.backend && strcmp(worker->plugin, plugin) == 0)
            return worker;
    worker = alloc_zeroed(1, sizeof *worker);
    *worker = (struct worker){pool, pool->workers, alloc_format("%s", plugin), device,
                              .is_reference = is_reference};
    return pool->workers = worker;
}

struct worker *pool_worker(struct pool *pool, const struct backend_info *backend, int device)
{
    struct worker *worker = find_worker(pool, backend->path, device, false);
    if (!worker->backend)
        worker_close(worker); /* its file was not checked when it started */
    worker->backend = backend;
    return worker;
}

struct worker *pool_variant_worker(struct pool *pool, const struct variant *variant)
{
    for (struct worker *worker = pool->workers; worker; worker = worker->next)
        if (worker->owner.backend == variant->backend && worker->owner.index == variant->index &&
            memcmp(worker->owner.params, variant->params, sizeof variant->params) == 0)
            return worker;
    return pool_worker(pool, variant->backend, variant_device(variant));
}

static struct worker *bundled_worker(struct pool *pool, bool is_reference)
{
    char *plugin = paths_installed(HARNESS_PLUGIN_DIR "/libcpu_openmp.so");
    struct worker *worker = find_worker(pool, plugin, 0, is_reference);
    free(plugin);
    return worker;
}

struct worker *pool_host_worker(struct pool *pool)
{
    return bundled_worker(pool, false);
}

struct worker *pool_reference(struct pool *pool)
{
    return bundled_worker(pool, true);
}

/* The reference's threads sleep by themselves. */
static void pause_all_but(struct pool *pool, const struct worker *running)
{
    for (struct worker *worker = pool->workers; worker; worker = worker->next)
        if (worker != running && !worker->is_reference)
            process_pause(&worker->process);
}

/* What the limit leaves after the areas, and after the arrays of every worker but this one. */
static uint64_t budget_for(const struct pool *pool, const struct worker *asker)
{
    uint64_t held = shared_bytes(&pool->shared);
    for (const struct worker *worker = pool->workers; worker; worker = worker->next)
        if (worker != asker)
            held += worker->process.host_bytes;
    return pool->host_limit - MIN(held, pool->host_limit);
}

static void release_arrays(struct pool *pool)
{
    for (struct worker *worker = pool->workers; worker; worker = worker->next) {
        struct outcome ignored; /* a worker that fails is gone, and its memory with it */
        if (worker->process.pid && !worker->is_reference)
            worker_ask(worker, &(struct request){.kind = REQUEST_RELEASE}, BASE_TIMEOUT_S, NULL,
                       &ignored);
    }
    pause_all_but(pool, NULL);
}

bool pool_fit(struct pool *pool, const struct job *job, bool with_probe, struct outcome *outcome)
{
    const struct need need = {*job, with_probe};
    struct outcome first_try;
    pause_all_but(pool, NULL);
    if (shared_fit(&pool->shared, &need, budget_for(pool, NULL), &first_try))
        return true;
    release_arrays(pool);
    shared_trim(&pool->shared, &(struct need){0});
    return shared_fit(&pool->shared, &need, budget_for(pool, NULL), outcome);
}

char *pool_area(const struct pool *pool, enum area_name name)
{
    return pool->shared.areas[name].base;
}

void pool_release(struct pool *pool)
{
    release_arrays(pool);
    shared_trim(&pool->shared, &pool->shared.need);
}

void pool_forget_use(struct pool *pool)
{
    for (struct worker *worker = pool->workers; worker; worker = worker->next)
        worker->asked = false;
}

void pool_close_unused(struct pool *pool)
{
    for (struct worker *worker = pool->workers; worker; worker = worker->next)
        if (!worker->asked && !worker->is_reference)
            worker_close(worker);
}

double pool_timeout_s(const struct job *job)
{
    return BASE_TIMEOUT_S + (double)job_footprint_bytes(job) / SLOWEST_BYTES_PER_S;
}

static bool exchange(struct worker *worker, struct request *request, double timeout_s,
                     void *payload, struct outcome *outcome)
{
    struct pool *pool = worker->pool;
    for (int name = 0; name < AREA_COUNT; name++)
        request->area_bytes[name] = pool->shared.areas[name].bytes;
    request->host_budget = budget_for(pool, worker);
    pause_all_but(pool, worker);
    const bool answered = process_ask(&worker->process, request, timeout_s, payload, outcome);
    const bool same_file =
        !worker->backend ||
        (request->kind == REQUEST_OPEN ? plugin_file_check_loaded : plugin_file_check_running)(
            worker->backend, &worker->loaded_file, outcome);
    if (answered && same_file)
        return true;
    if (status_is_failure(outcome->status))
        process_kill(&worker->process);
    return false;
}

static bool start(struct worker *worker, double timeout_s, struct outcome *outcome)
{
    const struct pool *pool = worker->pool;
    const struct process_options options = {worker->plugin, pool->shared.areas, pool->log_fd,
                                            worker->is_reference ? NULL : pool->wrapper,
                                            .sleeps_when_idle = worker->is_reference};
    struct request request = {.kind = REQUEST_OPEN, .device = worker->device};
    struct opened opened;
    const double least_s = BASE_TIMEOUT_S + python_extra_timeout_s(worker->plugin);
    if (!process_start(&worker->process, &options, outcome) ||
        !exchange(worker, &request, MAX(timeout_s, least_s), &opened, outcome)) {
        process_kill(&worker->process);
        return false;
    }
    worker->opened = opened;
    worker->launches++;
    worker->warmed_s = 0;
    return true;
}

static bool is_on_same_device(const struct worker *worker, const struct worker *other)
{
    return other != worker && other->device == worker->device &&
           strcmp(other->opened.device.name, worker->opened.device.name) == 0;
}

bool worker_excludes(const struct worker *worker, const struct worker *other)
{
    return (worker->is_exclusive || other->is_exclusive) && is_on_same_device(worker, other);
}

/* A GPU in exclusive-process mode is unavailable while another worker has it open. Which device a
 * backend wants is unknown until it opens, so the workers on all devices are closed. */
static bool start_alone(struct worker *worker, double timeout_s, struct outcome *outcome)
{
    bool closed_any = false;
    for (struct worker *other = worker->pool->workers; other; other = other->next) {
        if (other->process.pid && !other->opened.device.shares_host_memory) {
            worker_close(other);
            closed_any = true;
        }
    }
    return worker->is_exclusive = closed_any && start(worker, timeout_s, outcome);
}

const struct opened *worker_open(struct worker *worker, double timeout_s, struct outcome *outcome)
{
    worker->asked = true;
    if (worker->process.pid)
        return &worker->opened;
    if (worker->unusable.status != STATUS_OK) {
        *outcome = worker->unusable;
        return NULL;
    }
    for (struct worker *other = worker->pool->workers; other; other = other->next)
        if (worker_excludes(worker, other))
            worker_close(other);
    struct outcome failure;
    if (start(worker, timeout_s, &failure) ||
        (failure.status == STATUS_SKIPPED && start_alone(worker, timeout_s, &failure)))
        return &worker->opened;
    *outcome = failure;
    if (worker->launches == 0)
        worker->unusable = failure;
    return NULL;
}

bool worker_ask(struct worker *worker, struct request *request, double timeout_s, void *payload,
                struct outcome *outcome)
{
    return worker_open(worker, timeout_s, outcome) &&
           exchange(worker, request, timeout_s, payload, outcome);
}

void worker_keep_apart_if_changed(struct worker *worker, const struct variant *variant)
{
    if (worker->process.changed_float_mode)
        worker->owner = *variant;
}

double worker_take_warm_up(struct worker *worker, double seconds)
{
    const double left_s = MAX(0, seconds - worker->warmed_s);
    worker->warmed_s += left_s;
    return left_s;
}

void worker_close(struct worker *worker)
{
    const bool wrapped = worker->process.wrapped;
    struct error *failure = &worker->pool->close_failure;
    struct outcome outcome;
    if (process_close(&worker->process, &outcome) || *failure->message)
        return;
    if (wrapped)
        error_set(failure, "`%s` ended with a failure", worker->pool->wrapper);
    else
        error_set(failure, "while closing %s: %s", worker->plugin, outcome.detail);
}

unsigned worker_launch(const struct worker *worker)
{
    return worker->process.pid ? worker->launches : 0;
}

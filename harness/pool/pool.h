/* The workers of one command, and the memory that they share with it.
 *
 * A worker's process starts at its first request, and again after any failure that may have left
 * it in a bad state. Only the worker last asked is running; the others are paused. */
#ifndef HARNESS_POOL_POOL_H
#define HARNESS_POOL_POOL_H

#include "base/error.h"
#include "worker/protocol.h"

struct pool;
struct worker;

/* `log_fd` and `wrapper` are as in struct process_options. */
struct pool *pool_create(int log_fd, const char *wrapper);
/* Fails if a plugin ever crashed while closing, or a wrapper such as a sanitizer failed. */
bool pool_destroy(struct pool *pool, struct error *error);

bool pool_is_wrapped(const struct pool *pool);

/* The worker for this backend and device. It lives as long as the pool. */
struct worker *pool_worker(struct pool *pool, const struct backend_info *backend, int device);
/* The same, unless worker_keep_apart_if_changed has given this variant a worker of its own. */
struct worker *pool_variant_worker(struct pool *pool, const struct variant *variant);
/* The bundled cpu_openmp: as a backend, and in a process of its own as the reference. */
struct worker *pool_host_worker(struct pool *pool);
struct worker *pool_reference(struct pool *pool);

/* Makes the shared areas large enough for the job, and pauses every worker. What they held is
 * lost only if they have to grow. If they do not fit, the status is STATUS_SKIPPED. */
bool pool_fit(struct pool *pool, const struct job *job, bool with_probe, struct outcome *outcome);
char *pool_area(const struct pool *pool, enum area_name name);

/* Frees every worker's arrays, and whatever the areas hold beyond the last job that fitted. */
void pool_release(struct pool *pool);

/* The second ends the process of every worker that has not been opened or asked since the first. */
void pool_forget_use(struct pool *pool);
void pool_close_unused(struct pool *pool);

/* The default time allowed for one request. */
double pool_timeout_s(const struct job *job);

/* Starts the worker if need be. NULL on failure. A first failure stands for good, so the time
 * allowed is never under the default. */
const struct opened *worker_open(struct worker *worker, double timeout_s, struct outcome *outcome);

/* Fills in the request's areas and budget, and sends it. `outcome` is written only on failure. */
bool worker_ask(struct worker *worker, struct request *request, double timeout_s, void *payload,
                struct outcome *outcome);

/* Call it after each of the variant's requests. If the variant has changed the process's rounding
 * or flush-to-zero mode, which no one can undo in the plugin's threads, it keeps this worker for
 * itself, and the others get a new one. */
void worker_keep_apart_if_changed(struct worker *worker, const struct variant *variant);

/* True if their device takes one process at a time, so that opening one closes the other. */
bool worker_excludes(const struct worker *worker, const struct worker *other);

/* How much of this warm-up its process has not had yet. That part then counts as done. */
double worker_take_warm_up(struct worker *worker, double seconds);

/* Ends its process, so that the next request gets a fresh one. */
void worker_close(struct worker *worker);

/* Changes each time that it gets a fresh process; 0 while it has none. */
unsigned worker_launch(const struct worker *worker);

#endif

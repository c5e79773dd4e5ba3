/* Sends one variant's tasks to its worker. It judges nothing.
 *
 * A function that fails returns false or NULL, with the status and the reason in `outcome`. */
#ifndef HARNESS_POOL_CLIENT_H
#define HARNESS_POOL_CLIENT_H

#include "pool/pool.h"

struct client {
    struct pool *pool;
    struct variant variant;
    enum timing timing;
    harness_cache cache;
    uint64_t placement; /* as in struct task_spec */
    int cpu;
    double timeout_s; /* 0 for the default */
    struct outcome outcome;
};

/* With `timing = kernel` and `cache = warm`. The variant's backend must not be absent. */
struct client client_make(struct pool *pool, const struct variant *variant);

struct worker *client_worker(const struct client *client);
const struct opened *client_open(struct client *client);

bool client_supports(struct client *client, const struct job *job);
bool client_reserve(struct client *client, const struct job *job, struct reserved *reserved);

/* Sends a request that runs the task. The task stays prepared for as long as its job, `has_nan`
 * and the placement stay the same. */
bool client_run(struct client *client, const struct task_input *input, struct request *request,
                void *payload);

/* Copies the output of the last call to AREA_OUTPUT. */
bool client_fetch(struct client *client, const struct job *job);

/* Ends the prepared task. */
bool client_finish(struct client *client);

#endif

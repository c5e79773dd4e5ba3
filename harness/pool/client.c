#include "pool/client.h"

#include "pool/python.h"

#include <string.h>

struct client client_make(struct pool *pool, const struct variant *variant)
{
    return (struct client){pool, *variant, TIMING_KERNEL, HARNESS_WARM, .cpu = -1};
}

struct worker *client_worker(const struct client *client)
{
    return pool_variant_worker(client->pool, &client->variant);
}

const struct opened *client_open(struct client *client)
{
    return worker_open(client_worker(client), client->timeout_s, &client->outcome);
}

static bool ask(struct client *client, struct request *request, void *payload)
{
    struct task_spec *task = &request->task;
    task->variant = client->variant.index;
    memcpy(task->params, client->variant.params, sizeof task->params);
    task->timing = client->timing;
    task->cache = client->cache;
    task->placement = client->placement;
    task->cpu = client->cpu;

    double timeout_s = client->timeout_s > 0 ? client->timeout_s : pool_timeout_s(&task->input.job);
    if (client->timeout_s <= 0)
        timeout_s += python_extra_timeout_s(client->variant.backend->path);
    if (request->kind == REQUEST_ROUND)
        timeout_s += request->round.warm_up_s + request->round.sampling_s;
    else if (request->kind == REQUEST_REPEAT)
        timeout_s += request->repeat.seconds;
    else if (request->kind == REQUEST_CHECK_CLOCK || request->kind == REQUEST_FENCE)
        timeout_s *= 4; /* these make several calls */
    struct worker *worker = client_worker(client);
    const bool answered = worker_ask(worker, request, timeout_s, payload, &client->outcome);
    worker_keep_apart_if_changed(worker, &client->variant);
    return answered;
}

bool client_supports(struct client *client, const struct job *job)
{
    return ask(client, &(struct request){REQUEST_SUPPORTS, .task.input.job = *job}, NULL);
}

bool client_reserve(struct client *client, const struct job *job, struct reserved *reserved)
{
    return ask(client, &(struct request){REQUEST_RESERVE, .task.input.job = *job}, reserved);
}

bool client_run(struct client *client, const struct task_input *input, struct request *request,
                void *payload)
{
    request->task.input = *input;
    return ask(client, request, payload);
}

bool client_fetch(struct client *client, const struct job *job)
{
    return ask(client, &(struct request){REQUEST_FETCH, .task.input.job = *job}, NULL);
}

bool client_finish(struct client *client)
{
    return ask(client, &(struct request){.kind = REQUEST_FINISH}, NULL);
}

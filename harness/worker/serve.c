#include "worker/serve.h"

#include "base/clock.h"
#include "worker/calls.h"
#include "worker/ceilings.h"
#include "worker/clock_check.h"
#include "worker/fence.h"
#include "worker/guards.h"
#include "worker/round.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct server {
    struct plugin plugin;
    struct stage stage;
    bool opened;
    struct solution *solutions[AREA_COUNT][SAMPLE_INPUTS];
};

union payload {
    struct backend_info info;
    struct opened opened;
    struct reserved reserved;
    struct call_result call;
    struct repeated repeated;
    struct round_result round;
    struct ceilings ceilings;
    bool has_nan;
    struct verdict verdict;
};

/* Only the output is writable, so that no plugin can spoil another's input. */
static bool map_areas(struct server *server, const struct request *request)
{
    for (int name = 0; name < AREA_COUNT; name++) {
        struct area *area = &server->stage.areas[name];
        const uint64_t bytes = request->area_bytes[name];
        if (area_map(area, bytes, name == AREA_OUTPUT))
            continue;
        stage_release(&server->stage); /* the last case's arrays may hold the address space */
        if (!area_map(area, bytes, name == AREA_OUTPUT))
            return outcome_set(server->plugin.outcome, STATUS_SKIPPED,
                               "the worker cannot map %s of shared memory: %s",
                               text_bytes(bytes).text, strerror(errno));
    }
    return true;
}

static void reserve(struct server *server, const struct request *request, struct reserved *reserved)
{
    struct outcome *outcome = server->plugin.outcome;
    reserved->fits = stage_reserve(&server->stage, request);
    if (outcome->status == STATUS_SKIPPED) {
        text_copy(reserved->why_not, sizeof reserved->why_not, outcome->detail);
        *outcome = (struct outcome){.status = STATUS_OK};
    }
}

static void consult_reference(struct server *server, const struct request *request,
                              union payload *payload)
{
    const struct reference *(*entry)(void) = dlsym(server->plugin.library, "harness_reference");
    const struct area *areas = server->stage.areas;
    const char *input = areas[request->task.input.area].base;
    struct solution **original = server->solutions[request->task.input.area];
    struct solution **solution = original + request->reference.input;
    if (!entry) {
        outcome_set(server->plugin.outcome, STATUS_ERROR, "this plugin holds no reference");
    } else if (request->kind == REQUEST_SOLVE && solution == original) {
        free(*solution);
        *solution = entry()->solve(&request->task.input.job, request->reference.tolerance, input,
                                   &payload->has_nan);
    } else if (request->kind == REQUEST_SOLVE && *original) {
        free(*solution);
        *solution = entry()->solve_changed(*original, input, request->reference.index);
    } else if (!*solution) {
        outcome_set(server->plugin.outcome, STATUS_ERROR, "the reference lost its solution");
    } else if (request->kind == REQUEST_JUDGE) {
        payload->verdict = entry()->judge(*solution, input, areas[AREA_OUTPUT].base);
    } else {
        payload->verdict = entry()->judge_one(*solution, input, request->reference.index,
                                              &request->reference.element);
    }
}

static void run_task(struct stage *stage, const struct request *request, union payload *payload)
{
    const int64_t start_ns = clock_now_ns();
    if (!stage_set(stage, request))
        return;
    switch (request->kind) {
    case REQUEST_CALL:
        calls_guarded(stage, request->watched, &payload->call);
        break;
    case REQUEST_CALL_CHANGED:
        calls_with_change(stage, &request->change, request->watched, &payload->call);
        break;
    case REQUEST_ROUND:
        round_measure(stage, &request->round, &payload->round);
        payload->round.seconds = clock_seconds_since(start_ns);
        break;
    case REQUEST_CHECK_CLOCK:
        clock_check(stage);
        break;
    case REQUEST_CHECK_BOUNDS:
        guards_call_at_page_ends(stage);
        break;
    case REQUEST_REPEAT:
        calls_repeat(stage, request->repeat.digest, request->repeat.calls, request->repeat.seconds,
                     &payload->repeated);
        break;
    default:
        fence_calls(stage, &payload->repeated);
        break;
    }
}

/* Failures go to the plugin's `outcome`. */
static void answer(struct server *server, const struct request *request, union payload *payload)
{
    struct plugin *plugin = &server->plugin;
    struct stage *stage = &server->stage;
    switch (request->kind) {
    case REQUEST_DESCRIBE:
        plugin_describe(plugin, &payload->info);
        break;
    case REQUEST_OPEN:
        server->opened = plugin_open(plugin, request->device, &payload->opened);
        break;
    case REQUEST_SUPPORTS:
        plugin_supports(plugin, &request->task);
        break;
    case REQUEST_RESERVE:
        reserve(server, request, &payload->reserved);
        break;
    case REQUEST_RELEASE:
        stage_release(stage);
        break;
    case REQUEST_CALL:
    case REQUEST_CALL_CHANGED:
    case REQUEST_ROUND:
    case REQUEST_CHECK_CLOCK:
    case REQUEST_CHECK_BOUNDS:
    case REQUEST_REPEAT:
    case REQUEST_FENCE:
        run_task(stage, request, payload);
        break;
    case REQUEST_FETCH:
        memory_read(&stage->memory, stage->areas[AREA_OUTPUT].base,
                    stage->arrays[ARRAY_OUT].address, stage->arrays[ARRAY_OUT].info.bytes);
        break;
    case REQUEST_FINISH:
        stage_finish(stage);
        plugin_sync_device(plugin); /* or another worker's sample could meet its work */
        break;
    case REQUEST_CEILINGS:
        stage_release(stage);
        ceilings_measure(&stage->memory, request->host_budget, &payload->ceilings);
        stage_release(stage);
        break;
    case REQUEST_SOLVE:
    case REQUEST_JUDGE:
    case REQUEST_JUDGE_ONE:
        consult_reference(server, request, payload);
        break;
    case REQUEST_CLOSE:
        stage_release(stage);
        if (server->opened && plugin->table.close)
            plugin->table.close(&plugin->context);
        break;
    }
}

int serve_plugin(const char *path, plugin_load_fn *load)
{
    static struct server server;
    static union payload payload;
    static struct reply reply;
    server.plugin.outcome = &reply.outcome;
    server.stage.memory.plugin = &server.plugin;
    for (int name = 0; name < AREA_COUNT; name++)
        server.stage.areas[name].fd = WORKER_FIRST_AREA_FD + name;
    /* A program that a plugin starts must not keep the socket open after a crash. */
    if (fcntl(WORKER_SOCKET_FD, F_SETFD, FD_CLOEXEC) != 0)
        return EXIT_FAILURE;
    setlinebuf(stdout);

    const bool loaded = load(&server.plugin, path);
    for (struct request request = {0}; request.kind != REQUEST_CLOSE;) {
        if (TEMP_FAILURE_RETRY(recv(WORKER_SOCKET_FD, &request, sizeof request, 0)) !=
            sizeof request)
            return EXIT_FAILURE;
        struct iovec parts[] = {{&reply, sizeof reply},
                                {&payload, request_payload_bytes(request.kind)}};
        memset(&payload, 0, parts[1].iov_len);
        if (loaded) {
            reply.outcome = (struct outcome){.status = STATUS_OK};
            if (map_areas(&server, &request))
                answer(&server, &request, &payload);
        }
        reply.host_bytes = memory_host_bytes(&server.stage.memory);
        reply.changed_float_mode = server.opened && plugin_changed_float_mode(&server.plugin);
        fflush(NULL);
        const struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};
        if (TEMP_FAILURE_RETRY(sendmsg(WORKER_SOCKET_FD, &packet, MSG_NOSIGNAL)) < 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

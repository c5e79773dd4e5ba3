#include "worker/serve.h"

#include "worker/measure.h"
#include "worker/verify.h"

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
    struct solution *solutions[AREA_COUNT];
};

union payload {
    struct backend_info info;
    struct opened opened;
    struct reserved reserved;
    struct verified verified;
    struct turn turn;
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
    const enum area_name name = request->work.area;
    struct solution **solution = &server->solutions[name];
    if (!entry) {
        outcome_set(server->plugin.outcome, STATUS_ERROR, "this plugin holds no reference");
    } else if (request->kind == REQUEST_SOLVE) {
        free(*solution);
        *solution = entry()->solve(&request->work.job, request->tolerance, areas[name].base,
                                   &payload->has_nan);
    } else if (*solution) {
        payload->verdict = entry()->judge(*solution, areas[name].base, areas[AREA_OUTPUT].base);
    } else {
        outcome_set(server->plugin.outcome, STATUS_ERROR, "the reference lost its solution");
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
        plugin_supports(plugin, &request->work);
        break;
    case REQUEST_RESERVE:
        reserve(server, request, &payload->reserved);
        break;
    case REQUEST_RELEASE:
        stage_release(stage);
        break;
    case REQUEST_VERIFY:
        if (stage_set(stage, request))
            verify_call(stage, &payload->verified);
        break;
    case REQUEST_PLANT:
        if (stage_set(stage, request))
            verify_planted(stage, request->plant.index, request->plant.value, &payload->verified);
        break;
    case REQUEST_FETCH:
        memory_read(&stage->memory, stage->areas[AREA_OUTPUT].base, stage->out.address,
                    stage->out.bytes);
        break;
    case REQUEST_TURN:
        if (stage_set(stage, request))
            measure_turn(stage, &request->turn, &payload->turn);
        break;
    case REQUEST_FINISH:
        stage_finish(stage);
        break;
    case REQUEST_CEILINGS:
        stage_release(stage);
        measure_ceilings(&stage->memory, request->host_budget, &payload->ceilings);
        stage_release(stage);
        break;
    case REQUEST_SOLVE:
    case REQUEST_JUDGE:
        consult_reference(server, request, payload);
        break;
    case REQUEST_CLOSE:
        stage_release(stage);
        if (server->opened && plugin->table.close)
            plugin->table.close(&plugin->context);
        break;
    }
}

int serve_plugin(const char *path)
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

    const bool loaded = plugin_load(&server.plugin, path);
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
        fflush(NULL);
        const struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};
        if (TEMP_FAILURE_RETRY(sendmsg(WORKER_SOCKET_FD, &packet, MSG_NOSIGNAL)) < 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

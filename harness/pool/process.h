/* One worker process, as its parent sees it. */
#ifndef HARNESS_POOL_PROCESS_H
#define HARNESS_POOL_PROCESS_H

#include "worker/protocol.h"

#include <sys/types.h>

struct process_options {
    const char *plugin;
    const struct area *areas; /* AREA_COUNT of them, or NULL */
    int log_fd;               /* for what it prints, or -1; capped, unless it is stderr */
    /* NULL, or a shell command to start it under, such as a debugger. It then has the terminal, and
     * is never paused or given a deadline. */
    const char *wrapper;
    bool sleeps_when_idle; /* its OpenMP threads do not spin */
};

struct process {
    pid_t pid; /* 0 if there is none */
    int socket, log_fd;
    bool wrapped, paused;
    bool changed_float_mode; /* as in struct reply */
    uint64_t host_bytes;     /* that its arrays take up */
};

bool process_start(struct process *process, const struct process_options *options,
                   struct outcome *outcome);

/* Sends a request and waits for its reply. A process that dies or times out is reaped. */
bool process_ask(struct process *process, const struct request *request, double timeout_s,
                 void *payload, struct outcome *outcome);

/* Stops it, and its children, until the next request. */
void process_pause(struct process *process);

/* Both end the process, if there is one. The first lets it close its plugin, and returns false if
 * it then crashes or hangs, or if its wrapper fails. */
bool process_close(struct process *process, struct outcome *outcome);
void process_kill(struct process *process);

#endif

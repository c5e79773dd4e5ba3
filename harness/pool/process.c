#include "pool/process.h"

#include "base/alloc.h"
#include "base/paths.h"
#include "pool/interrupt.h"
#include "pool/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SLICE_MS = 50, CLOSE_TIMEOUT_S = 10, SPARE_FD = 16, EXEC_FAILED = 127 };

static void give_descriptors(int socket, const struct process_options *options)
{
    /* By way of high numbers, since any of them may now have the number that another wants. */
    int given[1 + AREA_COUNT] = {fcntl(socket, F_DUPFD_CLOEXEC, SPARE_FD)};
    const int count = options->areas ? 1 + AREA_COUNT : 1;
    for (int i = 1; i < count; i++)
        given[i] = fcntl(options->areas[i - 1].fd, F_DUPFD_CLOEXEC, SPARE_FD);
    if (!options->wrapper) {
        const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
        dup2(nothing, STDIN_FILENO);
        dup2(options->log_fd < 0 ? nothing : options->log_fd, STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }
    for (int i = 0; i < count; i++)
        dup2(given[i], WORKER_SOCKET_FD + i);
}

/* Always a fresh program: OpenMP and CUDA do not survive a bare fork. */
static _Noreturn void become_worker(int socket, pid_t parent, const struct process_options *options)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXEC_FAILED);
    give_descriptors(socket, options);
    threads_set_environment(options->sleeps_when_idle);

    const char *program = paths_program();
    if (options->wrapper) {
        execl("/bin/sh", "sh", "-c", alloc_format("exec %s \"$@\"", options->wrapper), "sh",
              program, WORKER_COMMAND, options->plugin, NULL);
    } else {
        setpgid(0, 0); /* Ctrl-C is for the parent, and the worker's own children die with it. */
        execl(program, program, WORKER_COMMAND, options->plugin, NULL);
    }
    _exit(EXEC_FAILED);
}

bool process_start(struct process *process, const struct process_options *options,
                   struct outcome *outcome)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return outcome_set(outcome, STATUS_ERROR, "cannot start a worker: %s", strerror(errno));
    const pid_t parent = getpid(), pid = fork();
    if (pid == 0)
        become_worker(ends[1], parent, options);
    if (pid < 0) {
        outcome_set(outcome, STATUS_ERROR, "cannot start a worker: %s", strerror(errno));
        close(ends[0]);
    } else {
        *process = (struct process){pid, ends[0], .wrapped = options->wrapper != NULL};
    }
    close(ends[1]);
    return pid > 0;
}

/* Returns its wait status. A wrapper is left to end by itself, and to print what it found. */
static int reap(struct process *process)
{
    close(process->socket);
    if (!process->wrapped || interrupt_signal()) {
        kill(-process->pid, SIGKILL);
        kill(process->pid, SIGKILL);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
    *process = (struct process){0};
    return status;
}

/* Counts slices, not the clock, so that time spent suspended by Ctrl-Z is no time-out. */
static bool await_packet(const struct process *process, double timeout_s)
{
    struct pollfd readable = {process->socket, POLLIN, 0};
    for (uint64_t slices = 0; process->wrapped || (double)slices * SLICE_MS < timeout_s * 1e3;
         slices++) {
        if (interrupt_signal())
            return false;
        if (poll(&readable, 1, SLICE_MS) > 0)
            return true;
    }
    return false;
}

static bool report_death(struct process *process, struct outcome *outcome)
{
    const int status = reap(process);
    if (WIFSIGNALED(status))
        return outcome_set(outcome, STATUS_CRASHED, "the worker died of signal %d (%s)",
                           WTERMSIG(status), strsignal(WTERMSIG(status)));
    return outcome_set(outcome, STATUS_CRASHED, "the worker exited with status %d",
                       WEXITSTATUS(status));
}

bool process_ask(struct process *process, const struct request *request, double timeout_s,
                 void *payload, struct outcome *outcome)
{
    if (process->paused)
        kill(process->pid, SIGCONT);
    process->paused = false;
    if (send(process->socket, request, sizeof *request, MSG_NOSIGNAL) < 0)
        return report_death(process, outcome);
    if (!await_packet(process, timeout_s)) {
        reap(process);
        return interrupt_signal()
                   ? outcome_set(outcome, STATUS_ERROR, "interrupted")
                   : outcome_set(outcome, STATUS_TIMEOUT,
                                 "no answer within the `timeout` of %.4g s", timeout_s);
    }
    struct reply reply;
    struct iovec parts[] = {{&reply, sizeof reply},
                            {payload, request_payload_bytes(request->kind)}};
    const ssize_t received =
        recvmsg(process->socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, 0);
    if (received != (ssize_t)(sizeof reply + parts[1].iov_len) ||
        (unsigned)reply.outcome.status >= STATUS_COUNT)
        return report_death(process, outcome);
    process->host_bytes = reply.host_bytes;
    process->changed_float_mode = reply.changed_float_mode;
    return reply.outcome.status == STATUS_OK ||
           outcome_set(outcome, reply.outcome.status, "%.511s", reply.outcome.detail);
}

void process_pause(struct process *process)
{
    if (process->pid && !process->wrapped && !process->paused)
        process->paused = kill(process->pid, SIGSTOP) == 0;
}

bool process_close(struct process *process)
{
    if (!process->pid)
        return true;
    struct outcome outcome;
    process_ask(process, &(struct request){.kind = REQUEST_CLOSE}, CLOSE_TIMEOUT_S, NULL, &outcome);
    if (!process->pid)
        return false;
    await_packet(process, CLOSE_TIMEOUT_S); /* the end of the stream, after its exit handlers */
    return reap(process) == 0;
}

void process_kill(struct process *process)
{
    if (process->pid)
        reap(process);
}

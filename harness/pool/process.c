#include "pool/process.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/paths.h"
#include "pool/interrupt.h"
#include "pool/python.h"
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

enum { SLICE_MS = 50, CLOSE_TIMEOUT_S = 10, EXEC_FAILED = 127 };

/* Copies of the socket and the areas, numbered above those that the worker will know them by. */
struct descriptors {
    int fds[1 + AREA_COUNT], count;
};

static bool copy_descriptors(struct descriptors *given, int socket, const struct area *areas)
{
    for (given->count = 0; given->count < (areas ? 1 + AREA_COUNT : 1); given->count++) {
        const int fd = given->count ? areas[given->count - 1].fd : socket;
        given->fds[given->count] = fcntl(fd, F_DUPFD_CLOEXEC, WORKER_FIRST_AREA_FD + AREA_COUNT);
        if (given->fds[given->count] < 0)
            return false;
    }
    return true;
}

static void give_descriptors(const struct descriptors *given, const struct process_options *options)
{
    if (!options->wrapper) {
        close(STDIN_FILENO); /* so that this cannot fail for lack of a number */
        const int nothing = open("/dev/null", O_RDWR);
        dup2(options->log_fd < 0 ? nothing : options->log_fd, STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }
    for (int i = 0; i < given->count; i++)
        dup2(given->fds[i], WORKER_SOCKET_FD + i);
}

/* It always execs, because OpenMP and CUDA do not work in a forked copy of a process. */
static _Noreturn void become_worker(const struct descriptors *given, pid_t parent,
                                    const struct process_options *options, char *const *command)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXEC_FAILED);
    give_descriptors(given, options);
    threads_set_environment(options->sleeps_when_idle);

    if (options->wrapper) {
        execl("/bin/sh", "sh", "-c",
              alloc_format("exec %s %s", options->wrapper, text_shell_command(command)), NULL);
    } else {
        setpgid(0, 0); /* Ctrl-C is for the parent, and the worker's own children die with it. */
        execv(command[0], command);
    }
    _exit(EXEC_FAILED);
}

static bool start(struct process *process, const struct process_options *options,
                  char *const *command, struct outcome *outcome)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return outcome_set(outcome, STATUS_ERROR, "cannot start a worker: %s", strerror(errno));
    struct descriptors given;
    const pid_t parent = getpid(),
                pid = copy_descriptors(&given, ends[1], options->areas) ? fork() : -1;
    if (pid == 0)
        become_worker(&given, parent, options, command);
    if (pid < 0) {
        outcome_set(outcome, STATUS_ERROR, "cannot start a worker: %s", strerror(errno));
        close(ends[0]);
    } else {
        *process = (struct process){pid, ends[0], .log_fd = options->log_fd,
                                    .wrapped = options->wrapper != NULL};
    }
    close(ends[1]);
    for (int i = 0; i < given.count; i++)
        close(given.fds[i]);
    return pid > 0;
}

bool process_start(struct process *process, const struct process_options *options,
                   struct outcome *outcome)
{
    char *plugin = (char *)options->plugin;
    if (!backend_path_is_python(plugin))
        return start(process, options,
                     (char *[]){(char *)paths_program(), WORKER_COMMAND, plugin, NULL}, outcome);
    struct python_worker python;
    return python_find_worker(&python, outcome) &&
           start(process, options,
                 (char *[]){python.interpreter, python.script, python.library, plugin, NULL},
                 outcome);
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

/* Without reaping it. Its socket does not show this while a child that it forked lives on. */
static bool has_ended(const struct process *process)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid;
}

/* True once there is a packet, or the worker has ended. It counts slices of time, and does not read
 * the clock, so that a run suspended by Ctrl-Z does not time out. */
static bool await_packet(const struct process *process, double timeout_s)
{
    struct pollfd readable = {process->socket, POLLIN, 0};
    for (uint64_t slices = 0; process->wrapped || (double)slices * SLICE_MS < timeout_s * 1e3;
         slices++) {
        if (interrupt_signal())
            return false;
        const bool is_over = poll(&readable, 1, SLICE_MS) > 0 || has_ended(process);
        if (process->log_fd > STDERR_FILENO)
            files_cap_log(process->log_fd);
        if (is_over)
            return true;
    }
    return false;
}

static bool report_death(int status, struct outcome *outcome)
{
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
        kill(-process->pid, SIGCONT);
    process->paused = false;
    if (send(process->socket, request, sizeof *request, MSG_NOSIGNAL) < 0)
        return report_death(reap(process), outcome);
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
        recvmsg(process->socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_DONTWAIT);
    if (received != (ssize_t)(sizeof reply + parts[1].iov_len) ||
        (unsigned)reply.outcome.status >= STATUS_COUNT)
        return report_death(reap(process), outcome);
    process->host_bytes = reply.host_bytes;
    process->changed_float_mode = reply.changed_float_mode;
    return reply.outcome.status == STATUS_OK ||
           outcome_set(outcome, reply.outcome.status, "%.511s", reply.outcome.detail);
}

void process_pause(struct process *process)
{
    if (process->pid && !process->wrapped && !process->paused)
        process->paused = kill(-process->pid, SIGSTOP) == 0;
}

bool process_close(struct process *process, struct outcome *outcome)
{
    if (!process->pid)
        return true;
    const bool wrapped = process->wrapped;
    process_ask(process, &(struct request){.kind = REQUEST_CLOSE}, CLOSE_TIMEOUT_S, NULL, outcome);
    if (!process->pid)
        return false;
    await_packet(process, CLOSE_TIMEOUT_S); /* the end of the stream, after its exit handlers */
    const int status = reap(process);
    const bool failed = wrapped ? status != 0 : WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL;
    return !failed || report_death(status, outcome);
}

void process_kill(struct process *process)
{
    if (process->pid)
        reap(process);
}

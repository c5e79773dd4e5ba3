#include "report/plot/draw.h"

#include "base/files.h"
#include "base/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each process draws several figures, because loading fonts takes longer than drawing one. */
enum { LEAST_PER_PROCESS = 4, MOST_PER_PROCESS = 128 };

/* Returns 0 or an errno. */
static int start(pid_t *child, const char *folder, char *const *scripts, size_t count)
{
    char *arguments[MOST_PER_PROCESS + 3] = {"gnuplot", "--default-settings"};
    memcpy(arguments + 2, scripts, count * sizeof *scripts);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int cause = posix_spawnp(child, *arguments, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool finish(pid_t child)
{
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0;
}

enum draw_result draw_scripts(const char *folder, char *const *scripts, size_t count,
                              struct error *error)
{
    /* In the C locale gnuplot complains of every degree sign. */
    setenv("LC_ALL", "C.UTF-8", true);
    const size_t cpus = machine_cpus();
    const size_t share = MIN(MOST_PER_PROCESS, MAX(LEAST_PER_PROCESS, (count + cpus - 1) / cpus));
    pid_t *children = alloc_zeroed(count / share + 1, sizeof *children);
    size_t started = 0, finished = 0;
    bool fine = true;
    int cause = 0;
    for (size_t first = 0; first < count && fine && !cause; first += share) {
        cause = start(&children[started], folder, scripts + first, MIN(share, count - first));
        started += !cause;
        if (started - finished == cpus)
            fine = finish(children[finished++]);
    }
    while (finished < started)
        fine &= finish(children[finished++]);
    free(children);
    if (cause == ENOENT)
        error_set(error, "install gnuplot (Debian's gnuplot-nox)");
    else if (cause)
        error_set(error, "see why gnuplot cannot start (%s)", strerror(cause));
    else if (!fine)
        error_set(error, "fix what gnuplot reported");
    return cause == ENOENT ? DRAW_NO_GNUPLOT : cause || !fine ? DRAW_FAILED : DRAW_DONE;
}

bool draw_read(const char *folder, const char *name, enum plot_format format, struct buffer *file)
{
    *file = (struct buffer){0};
    if (!files_read(folder, name, file))
        return false;
    const char *last = plot_formats[format].last_bytes;
    const size_t tail = MIN(file->length, 16);
    if (memmem(file->text + file->length - tail, tail, last, strlen(last)))
        return true;
    free(file->text);
    file->text = NULL;
    return false;
}

#include "results/output_folder.h"

#include "base/alloc.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define STARTING_MARKER ".starting"

static char *parent_for(const char *named)
{
    const char *name = basename(named), *dot = strrchr(name, '.');
    const size_t length = dot ? (size_t)(dot - name) : strlen(name);
    return strspn(name, ".") >= length ? alloc_format("reports/experiment")
                                       : alloc_format("reports/%.*s", (int)length, name);
}

/* The link is a convenience that some file systems cannot hold, so failing is no error. */
static void point_latest_at(const char *parent, const char *name)
{
    char *link = alloc_format("%s/latest", parent);
    char *fresh = alloc_format("%s/.latest-%s", parent, name);
    struct stat status;
    const bool replaceable = lstat(link, &status) != 0 || S_ISLNK(status.st_mode);
    if (replaceable && symlink(name, fresh) == 0 && rename(fresh, link) != 0)
        unlink(fresh);
    free(fresh);
    free(link);
}

static char *make_dated(const char *parent, struct error *error)
{
    char stamp[32];
    struct tm utc;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H-%M-%SZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    for (unsigned attempt = 1;; attempt++) {
        char *path = alloc_format(attempt == 1 ? "%s/%s" : "%s/%s-%u", parent, stamp, attempt);
        if (mkdir(path, 0777) == 0) {
            point_latest_at(parent, basename(path));
            return path;
        }
        const bool taken = errno == EEXIST;
        error_set(error, "cannot make the folder %s: %s", path, strerror(errno));
        free(path);
        if (!taken)
            return NULL;
    }
}

char *output_folder_make(const char *out, const char *named, const char *advice,
                         struct error *error)
{
    if (out && files_exist_in(out)) {
        error_set(error, "%s is not empty, and nothing is ever overwritten; %s", out, advice);
        return NULL;
    }
    if (out)
        return files_make_folders(out, error) ? alloc_format("%s", out) : NULL;
    char *parent = parent_for(named);
    char *path = files_make_folders(parent, error) ? make_dated(parent, error) : NULL;
    free(parent);
    return path;
}

char *output_folder_latest(const char *named, struct error *error)
{
    char *parent = parent_for(named), *link = alloc_format("%s/latest", parent), *path = NULL;
    char target[PATH_MAX] = "";
    if (readlink(link, target, sizeof target - 1) < 0)
        error_set(error, "nothing to resume at %s: %s; name the run's folder with --out", link,
                  strerror(errno));
    else
        path = *target == '/' ? alloc_format("%s", target) : alloc_format("%s/%s", parent, target);
    free(link);
    free(parent);
    return path;
}

/* The kernel releases the lock when the process ends, even by a kill. Some cluster file systems
 * have no locks, and a run must still work there. */
bool output_folder_lock(const char *folder, int fd, struct error *error)
{
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_set(error, "another harness is writing to %s", folder);
}

void output_folder_remove(const char *folder, const char *name)
{
    char *path = alloc_format("%s/%s", folder, name);
    unlink(path);
    free(path);
}

bool output_folder_is_starting(const char *folder)
{
    char *path = alloc_format("%s/" STARTING_MARKER, folder);
    const bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

bool output_folder_begin_start(const char *folder, bool is_marked, int *marker_fd,
                               struct error *error)
{
    char *path = alloc_format("%s/" STARTING_MARKER, folder);
    *marker_fd = open(path, O_WRONLY | O_CLOEXEC | (is_marked ? 0 : O_CREAT | O_EXCL), 0666);
    const int cause = errno;
    free(path);
    if (*marker_fd < 0)
        return error_set(error, "cannot write in %s: %s", folder,
                         cause == EEXIST ? "another harness is writing there" : strerror(cause));
    /* The run that made the marker may have finished since it was seen. */
    return output_folder_lock(folder, *marker_fd, error) &&
           (output_folder_is_starting(folder) ||
            error_set(error, "another harness has written to %s", folder));
}

void output_folder_end_start(const char *folder)
{
    output_folder_remove(folder, STARTING_MARKER);
}

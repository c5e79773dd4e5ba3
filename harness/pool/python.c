#include "pool/python.h"

#include "base/alloc.h"
#include "base/paths.h"
#include "model/backend_info.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double COMPILING_S = 540;

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* As a shell would. Links are not followed, since a venv's interpreter is one. */
static bool find_program(const char *name, char path[static PATH_MAX])
{
    text_copy(path, PATH_MAX, name);
    if (strchr(name, '/'))
        return is_program(path);
    const char *variable = getenv("PATH");
    char *rest = strdupa(variable ? variable : "/usr/bin:/bin");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        char *joined = alloc_format("%s/%s", *folder ? folder : ".", name);
        text_copy(path, PATH_MAX, joined);
        free(joined);
        if (is_program(path))
            return true;
    }
    return false;
}

static bool find_installed(const char *relative, char path[static PATH_MAX])
{
    char *installed = paths_installed(relative);
    text_copy(path, PATH_MAX, installed);
    free(installed);
    return access(path, R_OK) == 0;
}

bool python_find_worker(struct python_worker *worker, struct outcome *outcome)
{
    /* The command that pip installs sets the variable, unless the user has. */
    const char *chosen = getenv("HARNESS_PYTHON");
    if (!find_installed(HARNESS_PLUGIN_DIR "/python/start_worker.py", worker->script) ||
        !find_installed(HARNESS_PLUGIN_DIR "/python/worker.so", worker->library))
        return outcome_set(outcome, STATUS_SKIPPED,
                           "not built: this build has no worker that Python can load");
    if (chosen && *chosen)
        return find_program(chosen, worker->interpreter) ||
               outcome_set(outcome, STATUS_SKIPPED,
                           "there is no program `%.300s`, which HARNESS_PYTHON names", chosen);
    return find_program("python3", worker->interpreter) ||
           outcome_set(outcome, STATUS_SKIPPED,
                       "there is no `python3` on the path; install it, or set HARNESS_PYTHON");
}

double python_extra_timeout_s(const char *plugin)
{
    return backend_path_is_python(plugin) ? COMPILING_S : 0;
}

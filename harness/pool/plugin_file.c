#include "pool/plugin_file.h"

#include "base/digest.h"

bool plugin_file_check_loaded(const struct backend_info *backend, struct stat *loaded,
                              struct outcome *outcome)
{
    uint64_t digest;
    return (stat(backend->path, loaded) == 0 && digest_file(backend->path, &digest) &&
            digest == backend->file_digest) ||
           outcome_set(outcome, STATUS_ERROR,
                       "the plugin was rebuilt or removed during the run: %.400s", backend->path);
}

bool plugin_file_check_running(const struct backend_info *backend, struct stat *loaded,
                               struct outcome *outcome)
{
    struct stat now;
    return stat(backend->path, &now) != 0 || now.st_ino != loaded->st_ino ||
           (now.st_ctim.tv_sec == loaded->st_ctim.tv_sec &&
            now.st_ctim.tv_nsec == loaded->st_ctim.tv_nsec) ||
           plugin_file_check_loaded(backend, loaded, outcome);
}

/* Holds a worker to the plugin file that was found at the start, which a rebuild may replace. */
#ifndef HARNESS_POOL_PLUGIN_FILE_H
#define HARNESS_POOL_PLUGIN_FILE_H

#include "model/backend_info.h"
#include "model/status.h"

#include <sys/stat.h>

/* For a worker that has just loaded the plugin: fails if the file's contents have changed. */
bool plugin_file_check_loaded(const struct backend_info *backend, struct stat *loaded,
                              struct outcome *outcome);

/* For a running worker: fails if the file that it loaded has been written over. A new file under
 * the same name, which is what a linker makes, does not reach the worker. */
bool plugin_file_check_running(const struct backend_info *backend, struct stat *loaded,
                               struct outcome *outcome);

#endif

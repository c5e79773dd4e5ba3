/* The life of a worker process. */
#ifndef HARNESS_WORKER_SERVE_H
#define HARNESS_WORKER_SERVE_H

#include "worker/plugin.h"

/* Loads the plugin and answers requests until the parent has no more. Returns the exit status. */
int serve_plugin(const char *path, plugin_load_fn *load);

#endif

/* What the parent knows of backends in Python. The worker's side is in harness/python. */
#ifndef HARNESS_POOL_PYTHON_H
#define HARNESS_POOL_PYTHON_H

#include "model/status.h"

#include <limits.h>

/* A Python worker is `INTERPRETER SCRIPT LIBRARY BACKEND.py`. */
struct python_worker {
    char interpreter[PATH_MAX], script[PATH_MAX], library[PATH_MAX];
};

/* Without an interpreter, or in a build that cannot be loaded by one, the status is skipped. */
bool python_find_worker(struct python_worker *worker, struct outcome *outcome);

/* What a default time limit gains for imports, compiling and autotuning; 0 for other plugins. */
double python_extra_timeout_s(const char *plugin);

#endif

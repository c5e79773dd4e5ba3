/* How a row ended: the `status` and `detail` columns. */
#ifndef HARNESS_MODEL_STATUS_H
#define HARNESS_MODEL_STATUS_H

#include <stdbool.h>

enum status {
    STATUS_OK,
    STATUS_INEXACT,
    STATUS_WRONG,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_ERROR,
    STATUS_UNSUPPORTED,
    STATUS_SKIPPED,
    STATUS_COUNT
};
extern const char *const status_names[STATUS_COUNT];

static inline bool status_has_time(enum status status)
{
    return status == STATUS_OK || status == STATUS_INEXACT;
}

/* The statuses that make a run exit with 1. */
static inline bool status_is_failure(enum status status)
{
    return status >= STATUS_WRONG && status <= STATUS_ERROR;
}

/* A status and the reason for it. */
struct outcome {
    enum status status;
    char detail[512];
};

/* Returns false, like error_set. */
__attribute__((format(printf, 3, 4))) bool outcome_set(struct outcome *outcome, enum status status,
                                                       const char *format, ...);

#endif

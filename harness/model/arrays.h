/* The arrays of a job. Placing, guarding, moving and restoring them are loops over this table. */
#ifndef HARNESS_MODEL_ARRAYS_H
#define HARNESS_MODEL_ARRAYS_H

#include "model/job.h"

/* Which pointer of harness_task leads to the array. */
enum array_role { ARRAY_IN, ARRAY_OUT, ARRAY_IN_B, ARRAY_OFFSETS, ARRAY_ROLE_COUNT };

/* An array that the job lacks is neither read nor written, and has no elements. A scan in place
 * has only ARRAY_OUT, which is both. */
struct job_array {
    const char *name; /* for messages */
    harness_type type;
    bool is_read, is_written;
    uint64_t count, bytes;
    uint64_t offset; /* elements by which it is shifted off its alignment */
    uint64_t source; /* if it is read: the byte of the job's input at which its contents start */
};

struct job_array job_array(const struct job *job, enum array_role role);

#endif

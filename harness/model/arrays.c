#include "model/arrays.h"

struct job_array job_array(const struct job *job, enum array_role role)
{
    const unsigned element_bytes = element_types[job->type].bytes;
    const uint64_t in_count = job->in_place ? 0 : job->op == HARNESS_AFFINE ? 2 * job->n : job->n;
    const struct job_array arrays[ARRAY_ROLE_COUNT] = {
        [ARRAY_IN] = {"input", job->type, in_count, .is_read = !job->in_place},
        [ARRAY_OUT] = {"output", job->type, job_output_count(job),
                       .is_read = job_overwrites_input(job), .is_written = true,
                       .source = in_count * element_bytes},
    };
    struct job_array array = arrays[role];
    array.bytes = array.count * element_types[array.type].bytes;
    array.offset = job->offset;
    return array;
}

static uint64_t total_bytes(const struct job *job, bool only_read)
{
    uint64_t bytes = 0;
    for (int role = 0; role < ARRAY_ROLE_COUNT; role++) {
        const struct job_array array = job_array(job, role);
        bytes += array.is_read || !only_read ? array.bytes : 0;
    }
    return bytes;
}

uint64_t job_input_bytes(const struct job *job)
{
    return total_bytes(job, true);
}

uint64_t job_output_bytes(const struct job *job)
{
    return job_array(job, ARRAY_OUT).bytes;
}

uint64_t job_footprint_bytes(const struct job *job)
{
    return total_bytes(job, false);
}

uint64_t job_moved_bytes(const struct job *job)
{
    return job_input_bytes(job) +
           (primitives[job->primitive].array_output ? job_output_bytes(job) : 0);
}

#include "model/arrays.h"

#include <sys/param.h>

struct job_array job_array(const struct job *job, enum array_role role)
{
    const uint64_t n = job->n, element_bytes = element_types[job->type].bytes;
    const uint64_t in_count = job->in_place                              ? 0
                              : job->op == HARNESS_AFFINE && !job->split ? 2 * n
                                                                         : n;
    const uint64_t value_bytes = n * job_values_per_element(job) * element_bytes;
    const bool ragged = job_is_ragged(job);
    const struct job_array arrays[ARRAY_ROLE_COUNT] = {
        [ARRAY_IN] = {"input", job->type, .count = in_count, .offset = job->offset,
                      .is_read = !job->in_place},
        [ARRAY_OUT] = {"output", job_out_type(job), .count = job_output_count(job),
                       .offset = job->in_place ? job->offset : job->out_offset,
                       .is_read = job_overwrites_input(job), .is_written = true,
                       .source = in_count * element_bytes},
        [ARRAY_IN_B] = {"input b", job->type, .count = job->split ? n : 0, .offset = job->b_offset,
                        .is_read = job->split, .source = n * element_bytes},
        [ARRAY_OFFSETS] = {"offsets", HARNESS_I64, .count = ragged ? job->ragged.count + 1 : 0,
                           .offset = job->offset, .is_read = ragged,
                           .source = roundup(value_bytes, sizeof(int64_t))},
    };
    struct job_array array = arrays[role];
    array.bytes = array.count * element_types[array.type].bytes;
    return array;
}

uint64_t job_input_bytes(const struct job *job)
{
    uint64_t end = 0;
    for (int role = 0; role < ARRAY_ROLE_COUNT; role++) {
        const struct job_array array = job_array(job, role);
        end = array.is_read ? MAX(end, array.source + array.bytes) : end;
    }
    return end;
}

uint64_t job_output_bytes(const struct job *job)
{
    return job_array(job, ARRAY_OUT).bytes;
}

uint64_t job_footprint_bytes(const struct job *job)
{
    uint64_t bytes = 0;
    for (int role = 0; role < ARRAY_ROLE_COUNT; role++)
        bytes += job_array(job, role).bytes;
    return bytes;
}

uint64_t job_moved_bytes(const struct job *job)
{
    const uint64_t out_bytes = job_output_bytes(job);
    const bool is_flat_total = job_has_scalar_output(job) && !job->shape.rank && !job->lengths.kind;
    return job_footprint_bytes(job) + (job_overwrites_input(job) ? out_bytes : 0) -
           (is_flat_total ? out_bytes : 0);
}

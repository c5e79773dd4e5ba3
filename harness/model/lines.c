#include "model/lines.h"

#include "model/arrays.h"

struct lines job_lines(const struct job *job, const void *input)
{
    struct lines lines = {1, job->n, 1, .reverse = job->reverse};
    if (job->lengths.kind == SEGMENTS_EQUAL) {
        lines.length = job->lengths.least;
        lines.outer = job->n / lines.length;
    } else if (job_has(job, FIELD_AXIS)) {
        lines.length = job->shape.dimensions[job->axis];
        for (unsigned i = 0; i < job->shape.rank; i++)
            if (i != job->axis)
                *(i < job->axis ? &lines.outer : &lines.inner) *= job->shape.dimensions[i];
    }
    lines.count = job_is_ragged(job) ? job->ragged.count : lines.outer * lines.inner;
    if (job_is_ragged(job) && input)
        lines.offsets = job_offsets(job, (void *)input);
    return lines;
}

int64_t *job_offsets(const struct job *job, void *input)
{
    return (int64_t *)((char *)input + job_array(job, ARRAY_OFFSETS).source);
}

uint64_t lines_find(const struct lines *lines, uint64_t index)
{
    if (!lines->offsets)
        return index / lines->inner / lines->length * lines->inner + index % lines->inner;
    uint64_t low = 0, high = lines->count; /* offsets[low] <= index < offsets[high] */
    while (high - low > 1) {
        const uint64_t middle = low + (high - low) / 2;
        *((uint64_t)lines->offsets[middle] <= index ? &low : &high) = middle;
    }
    return low;
}

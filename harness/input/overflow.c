#include "input/overflow.h"

#include "model/lines.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

bool overflow_is_possible(const struct job *job)
{
    return job->op == HARNESS_AFFINE && element_is_float(job->type);
}

static void add_factor(struct overflow_search *search, harness_type type, double a)
{
    /* A run whose product is at most 1, or NaN, adds nothing to any run that follows it. */
    const bool extends = search->product > 1;
    search->start = extends ? search->start : search->seen;
    search->product = (extends ? search->product : 1) * fabs(a);
    search->overflowed = search->product > (type == HARNESS_F64 ? DBL_MAX : FLT_MAX);
    search->seen++;
}

void overflow_add(struct overflow_search *search, harness_type type, const void *pairs,
                  size_t count)
{
    enum { RUN = 256 };
    for (size_t done = 0; done < count && !search->overflowed; done += RUN) {
        double values[2 * RUN];
        const size_t run = count - done < RUN ? count - done : RUN;
        element_types[type].load(values, (const char *)pairs + 2 * done * element_types[type].bytes,
                                 2 * run);
        for (size_t i = 0; i < run && !search->overflowed; i++)
            add_factor(search, type, values[2 * i]);
    }
}

static bool fail(const struct job *job, uint64_t first, uint64_t last, struct error *error)
{
    return error_set(error,
                     "the product of consecutive `a` overflows %s, from pair %" PRIu64
                     " to pair %" PRIu64 ", which leaves the result of affine unspecified",
                     element_types[element_types[job->type].accumulator].name, first + 1, last + 1);
}

bool overflow_check(const struct overflow_search *search, const struct job *job,
                    struct error *error)
{
    return !overflow_is_possible(job) || job_lines(job, NULL).count != 1 || !search->overflowed ||
           search->seen > job->n || fail(job, search->start, search->seen - 1, error);
}

bool overflow_check_lines(const struct job *job, const void *input, struct error *error)
{
    const struct lines lines = job_lines(job, input);
    for (uint64_t number = 0; number < lines.count; number++) {
        const struct line line = lines_at(&lines, number);
        struct overflow_search search = {.seen = 0};
        while (search.seen < line.length && !search.overflowed) {
            const uint64_t index = job_value_index(job, line_index(line, search.seen), 0);
            add_factor(&search, job->type,
                       element_to_real(job->type, element_load(job->type, input, index)));
        }
        if (search.overflowed)
            return fail(job, line_index(line, search.start), line_index(line, search.seen - 1),
                        error);
    }
    return true;
}

#include "validate/ramp.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "model/lines.h"

#include <sys/param.h>

enum {
    GRAIN = 1 << 16,
    /* Consecutive lines climb less and less high, so a carry into the next one changes its result.
     * The period is odd, so that it does not follow the edges of tiles. */
    HEIGHTS = 15
};

/* Levels 0 to `span` of the ramp, as the bits of an element: first + step * level. */
struct levels {
    uint64_t first, step, span;
};

struct ramp {
    const struct job *job;
    struct lines lines;
    struct levels levels;
    uint64_t seed;
    char *values;
};

/* Max climbs through negative values, and min falls through positive ones, so a start from zero
 * shows. Floats take every normal bit pattern, which gives the narrow ones enough levels. */
static struct levels levels_for(const struct job *job)
{
    const struct element_type *type = &element_types[job->type];
    const uint64_t sign = (uint64_t)1 << (8 * type->bytes - 1), down = UINT64_MAX;
    const bool max = job->op == HARNESS_MAX;
    if (type->kind == ELEMENT_FLOAT) {
        const uint64_t least_normal = (uint64_t)1 << (type->precision_bits - 1);
        const uint64_t largest = sign - least_normal - 1;
        return (struct levels){largest | (max ? sign : 0), down, largest - least_normal};
    }
    const uint64_t largest = type->kind == ELEMENT_SIGNED ? sign - 1 : 2 * sign - 1;
    if (max)
        return (struct levels){type->kind == ELEMENT_SIGNED ? sign + 1 : 1, 1, largest - 2};
    return (struct levels){largest - 1, down, largest - 2};
}

static inline void store_level(const struct ramp *ramp, unsigned bytes, uint64_t index,
                               uint64_t level)
{
    const uint64_t bits = ramp->levels.first + ramp->levels.step * level;
    element_copy(ramp->values + index * bytes, &bits, bytes); /* little-endian */
}

/* Every level of the line's ramp is below this one. */
static uint64_t line_height(const struct ramp *ramp, uint64_t number)
{
    const struct lines *lines = &ramp->lines;
    if (lines->count == 1)
        return ramp->levels.span;
    const uint64_t phase = (number / lines->inner + number % lines->inner) % HEIGHTS;
    return ramp->levels.span / (HEIGHTS + 1) * (lines->reverse ? 2 + phase : HEIGHTS + 1 - phase) -
           1;
}

/* Fills the elements from `begin` to `end` of the lines laid end to end. */
static void fill_share(void *argument, uint64_t begin, uint64_t end)
{
    const struct ramp ramp = *(const struct ramp *)argument;
    const struct lines *lines = &ramp.lines;
    const unsigned bytes = element_types[ramp.job->type].bytes;
    uint64_t number = lines->offsets ? lines_find(lines, begin) : begin / lines->length;
    for (; number < lines->count && lines_start(lines, number) < end; number++) {
        const struct line line = lines_at(lines, number);
        const uint64_t start = lines_start(lines, number), height = line_height(&ramp, number);
        /* The noise spans several levels, so many values are not new extremes. */
        const uint64_t noise = MAX(8, 4 * line.length / height);
        const uint64_t fraction = UINT64_MAX / (line.length + noise);
        const uint64_t last = MIN(line.length, end - start);
        for (uint64_t position = MAX(begin, start) - start; position < last; position++) {
            const uint64_t index = line_index(line, position);
            const uint64_t along = position + hash_below(hash_at(ramp.seed, index), noise);
            store_level(&ramp, bytes, index, hash_below(along * fraction, height));
        }
    }
}

/* Gives each line a single extreme: its first element, its last, or any. */
static void add_peaks(void *argument, uint64_t begin, uint64_t end)
{
    const struct ramp *ramp = argument;
    for (uint64_t number = begin; number < end; number++) {
        const struct line line = lines_at(&ramp->lines, number);
        const uint64_t bits = hash_at(~ramp->seed, number);
        const uint64_t position = bits % 4 == 0   ? 0
                                  : bits % 4 == 1 ? line.length - 1
                                                  : hash_below(bits, line.length);
        if (line.length)
            store_level(ramp, element_types[ramp->job->type].bytes, line_index(line, position),
                        line_height(ramp, number));
    }
}

void ramp_fill(const struct job *job, uint64_t seed, void *input)
{
    struct ramp ramp = {job, job_lines(job, input), levels_for(job), seed, input};
    if (job->n)
        parallel_for(job->n, GRAIN, fill_share, &ramp);
    if (ramp.lines.count > 1 && job->primitive != HARNESS_SCAN)
        parallel_for(ramp.lines.count, GRAIN, add_peaks, &ramp);
}

harness_value ramp_extreme(const struct job *job)
{
    const struct levels levels = levels_for(job);
    return element_load(job->type, &(uint64_t){levels.first + levels.step * levels.span}, 0);
}

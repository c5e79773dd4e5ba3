#include "validate/probe.h"

#include "base/hash.h"
#include "base/parallel.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    RUN = 1024, /* values made at a time */
    GRAIN = 64 * RUN,
    SMALL_INIT = 8,
    WIDE_VALUES = 4,
    /* Differences of two such numbers, and the halves in a small `init`, fit the 8 bits of a bf16.
     */
    NARROW_AMPLITUDE = 120
};

/* Floating terms are whole numbers of these, so that an integer accumulator shows. */
static const double UNIT = 0.5;

struct probe {
    const struct job *job;
    uint64_t seed;
    char *values;
    uint64_t amplitude;
};

static bool seeks_extreme(const struct job *job)
{
    return job->op == HARNESS_MIN || job->op == HARNESS_MAX;
}

static bool is_narrow_float(harness_type type)
{
    return element_types[type].accumulator != type;
}

struct job probe_job(const struct job *job)
{
    struct job probe = *job;
    if (seeks_extreme(job)) {
        probe.init = element_identity(job->type, job->op);
    } else if (element_is_float(job->type)) {
        const double init = element_to_real(job->type, job->init);
        if (!(fabs(init) <= SMALL_INIT) || fmod(init, UNIT) != 0)
            probe.init = element_from_real(job->type, 3 * UNIT);
    }
    return probe;
}

enum tolerance probe_tolerance(const struct job *job)
{
    /* Each output of saxpy has one rounding or two, so its usual bound is already tight. */
    return job->primitive == HARNESS_SAXPY ? TOLERANCE_RANDOM : TOLERANCE_EXACT;
}

/* The largest size of a term for which a random walk of n steps, in any order, stays more than
 * twenty deviations inside the whole numbers that the accumulator holds exactly. */
static uint64_t walk_amplitude(harness_type type, uint64_t n)
{
    const int log2_n = n < 2 ? 0 : 64 - __builtin_clzll(n - 1);
    const int bits = element_types[element_types[type].accumulator].precision_bits - 4;
    return (uint64_t)1 << MAX(0, bits - (log2_n + 1) / 2);
}

static inline int64_t with_sign(uint64_t magnitude, uint64_t bits)
{
    return bits & 1 ? -(int64_t)magnitude : (int64_t)magnitude;
}

static inline int64_t small_non_zero(uint64_t bits, uint64_t amplitude)
{
    return with_sign(1 + hash_below(bits, amplitude), bits);
}

/* Neighbours differ in parity, so no difference is zero; each has the mean zero, so no strided
 * partial sum drifts. */
static inline int64_t telescope_point(const struct probe *probe, uint64_t index)
{
    const uint64_t bits = hash_at(probe->seed, index);
    return with_sign(2 * hash_below(bits, probe->amplitude / 2) + (index & 1), bits);
}

static void make_sum_terms(const struct probe *probe, uint64_t first, size_t count, int64_t *terms)
{
    const struct job *job = probe->job;
    const uint64_t seed = probe->seed, amplitude = probe->amplitude;
    if (!element_is_float(job->type)) {
        for (size_t i = 0; i < count; i++) {
            const uint64_t bits = hash_at(seed, first + i);
            terms[i] = (int64_t)(bits | ((bits & 0xff) == 0));
        }
    } else if (is_narrow_float(job->type) && job->primitive != HARNESS_SAXPY) {
        for (size_t i = 0; i < count; i++)
            terms[i] = telescope_point(probe, first + i + 1) - telescope_point(probe, first + i);
    } else {
        for (size_t i = 0; i < count; i++)
            terms[i] = small_non_zero(hash_at(seed, first + i), amplitude);
    }
    /* An `a` that is odd, or two units either way, never erases what came before it. */
    for (size_t i = 0; job->op == HARNESS_AFFINE && i < count; i += 2)
        terms[i] = !element_is_float(job->type) ? terms[i] | 1 : with_sign(2, terms[i] < 0);
}

/* Levels 0 to `span` of the ramp, as the bits of an element: first + step * level. */
struct ramp {
    uint64_t first, step, span;
};

/* Max climbs through negative values, and min falls through positive ones, so a start from zero
 * shows. Floats take every normal bit pattern, which gives the narrow ones enough levels. */
static struct ramp ramp_for(const struct job *job)
{
    const struct element_type *type = &element_types[job->type];
    const uint64_t sign = (uint64_t)1 << (8 * type->bytes - 1), down = UINT64_MAX;
    const bool max = job->op == HARNESS_MAX;
    if (type->kind == ELEMENT_FLOAT) {
        const uint64_t least_normal = (uint64_t)1 << (type->precision_bits - 1);
        const uint64_t largest = sign - least_normal - 1;
        return (struct ramp){largest | (max ? sign : 0), down, largest - least_normal};
    }
    const uint64_t largest = type->kind == ELEMENT_SIGNED ? sign - 1 : 2 * sign - 1;
    if (max)
        return (struct ramp){type->kind == ELEMENT_SIGNED ? sign + 1 : 1, 1, largest - 2};
    return (struct ramp){largest - 1, down, largest - 2};
}

/* The noise spans several levels, so new extremes are frequent and so are values that are none. */
static void make_ramp(const struct probe *probe, uint64_t first, size_t count, int64_t *patterns)
{
    const struct ramp ramp = ramp_for(probe->job);
    const uint64_t n = probe->job->n, noise = MAX(8, 4 * n / ramp.span), seed = probe->seed;
    const uint64_t fraction = UINT64_MAX / (n + noise);
    for (size_t i = 0; i < count; i++) {
        const uint64_t place = first + i + hash_below(hash_at(seed, first + i), noise);
        patterns[i] = (int64_t)(ramp.first + ramp.step * hash_below(place * fraction, ramp.span));
    }
}

static void store_patterns(unsigned bytes, void *values, size_t count, const int64_t *patterns)
{
    const harness_type same_size = bytes == 1 ? HARNESS_I8 : bytes == 4 ? HARNESS_U32 : HARNESS_U64;
    if (bytes == 2)
        for (size_t i = 0; i < count; i++)
            memcpy((char *)values + 2 * i, &(uint16_t){(uint16_t)patterns[i]}, 2);
    else
        element_types[same_size].store(values, patterns, count);
}

static void store_terms(harness_type type, void *values, size_t count, const int64_t *terms)
{
    if (!element_is_float(type)) {
        element_types[type].store(values, terms, count);
        return;
    }
    double reals[RUN];
    for (size_t i = 0; i < count; i++)
        reals[i] = UNIT * (double)terms[i];
    element_types[type].store(values, reals, count);
}

static void fill_share(void *argument, uint64_t begin, uint64_t end)
{
    const struct probe *probe = argument;
    const harness_type type = probe->job->type;
    const unsigned bytes = element_types[type].bytes;
    for (uint64_t first = begin; first < end; first += RUN) {
        const size_t count = MIN(RUN, end - first);
        int64_t run[RUN];
        if (seeks_extreme(probe->job)) {
            make_ramp(probe, first, count, run);
            store_patterns(bytes, probe->values + first * bytes, count, run);
        } else {
            make_sum_terms(probe, first, count, run);
            store_terms(type, probe->values + first * bytes, count, run);
        }
    }
}

/* A long walk has small terms, which a narrower type would hold too. These few it would not. */
static void add_wide_terms(const struct job *job, uint64_t seed, void *values)
{
    const unsigned width = job_values_per_element(job);
    const uint64_t half = walk_amplitude(job->type, 1) / 2;
    for (uint64_t k = 0; k < WIDE_VALUES && job->n; k++) {
        const uint64_t index = hash_below(hash_at(~seed, 2 * k), job->n) * width + width - 1;
        const uint64_t bits = hash_at(~seed, 2 * k + 1);
        const int64_t term = with_sign((half + hash_below(bits, half)) | 1, bits);
        element_store(job->type, values, index, element_from_real(job->type, UNIT * (double)term));
    }
}

void probe_fill(const struct job *job, uint64_t seed, void *values)
{
    struct probe probe = {job, hash_mix(seed ^ 0x70726f6265), values, 0};
    const bool walks = element_is_float(job->type) && !seeks_extreme(job);
    if (walks)
        probe.amplitude = walk_amplitude(job->type, job->primitive == HARNESS_SAXPY ? 1 : job->n);
    if (is_narrow_float(job->type))
        probe.amplitude = MIN(NARROW_AMPLITUDE, MAX(2, probe.amplitude / 2));
    parallel_for(job->n * job_values_per_element(job), GRAIN, fill_share, &probe);
    if (walks && !is_narrow_float(job->type))
        add_wide_terms(job, probe.seed, values);
}

harness_value probe_extreme(const struct job *job)
{
    const struct ramp ramp = ramp_for(job);
    const int64_t pattern = (int64_t)(ramp.first + ramp.step * ramp.span);
    harness_value element;
    store_patterns(element_types[job->type].bytes, &element, 1, &pattern);
    return element_load(job->type, &element, 0);
}

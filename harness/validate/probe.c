#include "validate/probe.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "model/lines.h"
#include "validate/ramp.h"

#include <math.h>
#include <sys/param.h>

enum {
    RUN = 1024, /* elements made at a time */
    GRAIN = 64 * RUN,
    SMALL_INIT = 8,
    WIDE_VALUES = 4,
    /* In units. A difference of two such points, plus `init` and a few more, fits bf16's 8 bits. */
    NARROW_AMPLITUDE = 116,
    /* On the row's own input, one element missing from a line this short is past every bound. */
    SHORT_SEGMENT = 1024
};

/* Floating terms are whole numbers of these, so that an integer accumulator gets them wrong. */
static const double UNIT = 0.5;

struct probe {
    const struct job *job;
    struct lines lines;
    uint64_t seed;
    char *values;
    uint64_t amplitude;
    /* With several lines, every term is doubled and then one in each line is made odd. So no line
     * ends on the value that it started from, and a carry into the next line always shows. */
    int64_t factor;
};

static bool is_narrow_float(harness_type type)
{
    return element_types[type].accumulator != type;
}

struct job probe_job(const struct job *job)
{
    struct job probe = *job;
    if (job_is_min_or_max(job)) {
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

/* The terms of f16 and bf16 are differences of consecutive points along a line, so every prefix is
 * small. Points alternate in parity, so no difference is zero. Their mean is zero, so no strided
 * partial sum drifts. */
static inline int64_t point_at(const struct probe *probe, uint64_t index, uint64_t parity)
{
    const uint64_t bits = hash_at(probe->seed, index);
    return with_sign(2 * hash_below(bits, probe->amplitude / 2) + parity % 2, bits);
}

/* Affine's `a`: odd, or 1 or -1 for floats, so that it never erases what came before it. */
static inline int64_t factor_at(const struct probe *probe, uint64_t index)
{
    const uint64_t bits = hash_at(~probe->seed, index);
    return element_is_float(probe->job->type) ? with_sign(1, bits) : (int64_t)(bits | 1);
}

/* The values that are summed, or affine's `b`. None is zero. */
static void make_terms(const struct probe *probe, uint64_t first, size_t count, int64_t *terms)
{
    const struct job *job = probe->job;
    const uint64_t seed = probe->seed, amplitude = probe->amplitude, inner = probe->lines.inner;
    const int64_t factor = probe->factor;
    if (!element_is_float(job->type)) {
        for (size_t i = 0; i < count; i++) {
            const uint64_t bits = hash_at(seed, first + i) * (uint64_t)factor;
            terms[i] = (int64_t)(bits & 0xff ? bits : bits | (uint64_t)factor);
        }
    } else if (is_narrow_float(job->type) && job->primitive != HARNESS_SAXPY) {
        for (size_t i = 0; i < count; i++) {
            const uint64_t index = first + i;
            const uint64_t depth = inner == 1 ? index : index / inner;
            const int64_t here = point_at(probe, index, depth),
                          next = point_at(probe, index + inner, depth + 1);
            const int64_t a = job->op == HARNESS_AFFINE ? factor_at(probe, index) : 1;
            terms[i] = factor * (job->reverse ? here - a * next : next - a * here);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            const uint64_t bits = hash_at(seed, first + i);
            terms[i] = factor * with_sign(1 + hash_below(bits, amplitude), bits);
        }
    }
}

/* Floats become multiples of `unit`. */
static void store_terms(harness_type type, void *values, size_t count, const int64_t *terms,
                        double unit)
{
    double reals[RUN];
    const bool is_float = element_is_float(type);
    for (size_t i = 0; is_float && i < count; i++)
        reals[i] = unit * (double)terms[i];
    element_types[type].store(values, is_float ? (void *)reals : terms, count);
}

static void fill_terms(void *argument, uint64_t begin, uint64_t end)
{
    const struct probe *probe = argument;
    const struct job *job = probe->job;
    const unsigned bytes = element_types[job->type].bytes;
    for (uint64_t first = begin; first < end; first += RUN) {
        const size_t count = MIN(RUN, end - first);
        int64_t terms[RUN], a[RUN], b[RUN];
        make_terms(probe, first, count, terms);
        if (job->op != HARNESS_AFFINE) {
            store_terms(job->type, probe->values + first * bytes, count, terms, UNIT);
            continue;
        }
        store_terms(job->type, b, count, terms, UNIT);
        for (size_t i = 0; i < count; i++)
            terms[i] = factor_at(probe, first + i);
        store_terms(job->type, a, count, terms, 1);
        job_store_pairs(job, probe->values, first, count, a, b, 1);
    }
}

/* A term in its place in the probe, in units. */
static int64_t get_term(const struct probe *probe, uint64_t element)
{
    const harness_type type = probe->job->type;
    const harness_value value =
        element_load(type, probe->values, job_value_index(probe->job, element, 1));
    return element_is_float(type) ? (int64_t)(element_to_real(type, value) / UNIT)
                                  : element_to_integer(type, value);
}

static void set_term(const struct probe *probe, uint64_t element, int64_t term)
{
    const harness_type type = probe->job->type;
    store_terms(type,
                probe->values + job_value_index(probe->job, element, 1) * element_types[type].bytes,
                1, &term, UNIT);
}

/* Makes room for `spike` by adding the term in its place to the next one. */
static void insert_spike(const struct probe *probe, struct line line, uint64_t position,
                         int64_t spike)
{
    const uint64_t here = line_index(line, position), next = line_index(line, position + 1);
    const int64_t both = get_term(probe, here) + get_term(probe, next);
    set_term(probe, next, both ? both : 2);
    set_term(probe, here, spike);
}

/* A large term, and later its opposite. The partial sums between them fit f32 but not the narrow
 * type, so a sum that is kept in that type comes out wrong. A scan's outputs there are rounded, so
 * its term is only just large enough. A widened output has room for the large term alone. */
static void add_spikes(const struct probe *probe, struct line line)
{
    const struct job *job = probe->job;
    const bool is_rounded = job->primitive == HARNESS_SCAN && !job->widens;
    const int64_t spike = 1 << (is_rounded ? element_types[job->type].precision_bits + 2 : 15);
    const uint64_t third = (line.length - 4) / 3;
    insert_spike(probe, line, third, spike);
    if (!job->widens)
        insert_spike(probe, line, 2 * third + 2, -spike);
}

static void finish_lines(void *argument, uint64_t begin, uint64_t end)
{
    const struct probe *probe = argument;
    const struct job *job = probe->job;
    const bool has_spikes = is_narrow_float(job->type) && job->op == HARNESS_SUM;
    for (uint64_t number = begin; number < end; number++) {
        const struct line line = lines_at(&probe->lines, number);
        if (line.length >= (number % 3 ? 64 : 4) && has_spikes)
            add_spikes(probe, line);
        if (line.length && probe->factor == 2) {
            const uint64_t last = line_index(line, line.length - 1);
            set_term(probe, last, get_term(probe, last) | 1);
        }
    }
}

/* A long walk has small terms, which a narrower type would hold too. These few it would not. */
static void add_wide_terms(const struct probe *probe)
{
    const uint64_t half = walk_amplitude(probe->job->type, 1) / 2, n = probe->job->n;
    for (uint64_t k = 0; k < WIDE_VALUES && n; k++) {
        const uint64_t bits = hash_at(~probe->seed, 2 * k + 1);
        set_term(probe, hash_below(hash_at(~probe->seed, 2 * k), n),
                 with_sign((half + hash_below(bits, half)) | 1, bits));
    }
}

/* Reverses the order of the lengths in each run of short segments. Long ones stay where they are,
 * since only the probe can show that one of their elements is missing. */
static void mirror_short_segments(int64_t *offsets, uint64_t count)
{
    for (uint64_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && offsets[end + 1] - offsets[end] <= SHORT_SEGMENT)
            end++;
        const int64_t ends = offsets[first] + offsets[end];
        for (uint64_t low = first + 1, high = end - 1; low < end && low <= high; low++, high--) {
            const int64_t old_low = offsets[low];
            offsets[low] = ends - offsets[high];
            offsets[high] = ends - old_low;
        }
    }
}

void probe_fill(const struct job *job, uint64_t seed, void *input)
{
    struct probe probe = {job, job_lines(job, input), hash_mix(seed ^ 0x70726f6265), input, 0, 1};
    const bool is_saxpy = job->primitive == HARNESS_SAXPY, is_narrow = is_narrow_float(job->type);
    if (job_is_ragged(job))
        mirror_short_segments(job_offsets(job, input), probe.lines.count);
    if (job_is_min_or_max(job)) {
        ramp_fill(job, probe.seed, input);
        return;
    }
    probe.factor = probe.lines.count > 1 ? 2 : 1;
    probe.amplitude = walk_amplitude(job->type, is_saxpy ? 1 : job->n);
    if (is_narrow)
        probe.amplitude = MIN(NARROW_AMPLITUDE, probe.amplitude / 2);
    probe.amplitude = MAX(is_narrow ? 2 : 1, probe.amplitude / (uint64_t)probe.factor);
    parallel_for(is_saxpy ? 2 * job->n : job->n, GRAIN, fill_terms, &probe);
    if (!is_saxpy)
        parallel_for(probe.lines.count, GRAIN / 8, finish_lines, &probe);
    if (element_is_float(job->type) && !is_narrow)
        add_wide_terms(&probe);
}

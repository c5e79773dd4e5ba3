#include "input/generate.h"

#include "base/hash.h"
#include "base/machine.h"
#include "base/parallel.h"
#include "input/overflow.h"
#include "model/lines.h"

#include <math.h>
#include <sys/param.h>

enum { BLOCK = 512, GRAIN = 1 << 16 }; /* in values; both are even, so no pair is split */

/* Value number i of an array is made from number `start + i * stride` of the seed's stream. */
struct generator {
    struct domain domain;
    harness_type type;
    uint64_t seed, start, stride;
    bool draws_factors; /* even numbers of the stream make the `a` of a random affine input */
    char *values;
};

static double unit_real(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

static void make_wholes(const struct domain *domain, uint64_t *bits, size_t count)
{
    if (domain->span == UINT64_MAX)
        return;
    for (size_t i = 0; i < count; i++)
        bits[i] = domain->first + hash_below(bits[i], domain->span + 1);
}

static void make_reals(const struct domain *shared, const uint64_t *bits, size_t count,
                       double *reals)
{
    const struct domain domain = *shared;
    if (domain.whole) {
        for (size_t i = 0; i < count; i++)
            reals[i] = domain.past_signed ? (double)bits[i] : (double)(int64_t)bits[i];
    } else {
        for (size_t i = 0; i < count; i++)
            reals[i] = domain.low * (1 - unit_real(bits[i])) + domain.high * unit_real(bits[i]);
    }
    /* Rounding must not carry a value out of the range. This also makes a constant, NaN too. */
    for (size_t i = 0; i < count; i++) {
        const double raised = reals[i] > domain.least ? reals[i] : domain.least;
        reals[i] = raised < domain.most ? raised : domain.most;
    }
}

/* On average 1/256 short of 1, so that the recurrence remembers some hundreds of elements and can
 * never grow; of either sign, so that it depends on their order. */
static double real_factor(uint64_t bits)
{
    const double magnitude = (1 - 0x1p-24) - unit_real(bits) / 128;
    return magnitude * (1 - 2 * (int)(bits & 1));
}

static void generate_block(const struct generator *generator, uint64_t first, size_t count,
                           void *values)
{
    uint64_t bits[BLOCK];
    const uint64_t seed = generator->seed, start = generator->start, stride = generator->stride;
    for (size_t i = 0; i < count; i++)
        bits[i] = hash_at(seed, start + (first + i) * stride);
    /* Interleaved, every other value is an `a`. Split, all of the first array are. */
    const size_t factors = generator->draws_factors && start == 0 ? count : 0, step = 2 / stride;
    if (generator->domain.whole)
        make_wholes(&generator->domain, bits, count);
    if (element_is_float(generator->type)) {
        double reals[BLOCK];
        make_reals(&generator->domain, bits, count, reals);
        for (size_t i = 0; i < factors; i += step)
            reals[i] = real_factor(bits[i]);
        element_types[generator->type].store(values, reals, count);
    } else {
        /* Each even factor would shift a bit of everything before it out of the result. */
        for (size_t i = 0; i < factors; i += step)
            bits[i] |= 1;
        element_types[generator->type].store(values, bits, count);
    }
}

static void generate_share(void *argument, uint64_t begin, uint64_t end)
{
    const struct generator *generator = argument;
    for (uint64_t first = begin; first < end; first += BLOCK)
        generate_block(generator, first, MIN(BLOCK, end - first),
                       generator->values + first * element_types[generator->type].bytes);
}

static bool generator_start(struct generator *generator, const struct distribution *distribution,
                            uint64_t seed, const struct job *job, struct error *error)
{
    *generator = (struct generator){
        .type = job->type,
        .seed = seed,
        .stride = 1,
        .draws_factors = distribution->kind == DISTRIBUTION_RANDOM && job->op == HARNESS_AFFINE,
    };
    return distribution_domain(distribution, job->type, &generator->domain, error);
}

bool generate_may_exceed_one(const struct distribution *distribution, harness_type type)
{
    struct domain domain;
    return distribution_domain(distribution, type, &domain, &(struct error){""}) &&
           (domain.least < -1 || domain.most > 1);
}

bool generate_check(const struct distribution *distribution, uint64_t seed, const struct job *job,
                    struct error *error)
{
    struct generator generator;
    if (!generator_start(&generator, distribution, seed, job, error))
        return false;
    if (!overflow_is_possible(job) || job_lines(job, NULL).count != 1 ||
        !generate_may_exceed_one(distribution, job->type))
        return true;
    /* Pairs that do not fit in memory are never run. */
    const uint64_t pairs = MIN(job->n, machine_free_bytes() / 2 / element_types[job->type].bytes);
    struct overflow_search search = {.seen = 0};
    while (search.seen < pairs && !search.overflowed) {
        harness_value block[BLOCK];
        generate_block(&generator, 2 * search.seen, BLOCK, block);
        overflow_add(&search, job->type, block, BLOCK / 2);
    }
    return overflow_check(&search, job, error);
}

bool generate_fill(const struct distribution *distribution, uint64_t seed, const struct job *job,
                   void *values, struct error *error)
{
    struct generator generator;
    if (!generator_start(&generator, distribution, seed, job, error))
        return false;
    /* Separate arrays take alternate numbers of the stream, so they hold the same pairs. */
    generator.stride = job_has_separate_pairs(job) ? 2 : 1;
    const uint64_t count = job->n * job_values_per_element(job) / generator.stride;
    for (; count && generator.start < generator.stride; generator.start++) {
        generator.values =
            (char *)values + generator.start * count * element_types[job->type].bytes;
        parallel_for(count, GRAIN, generate_share, &generator);
    }
    return true;
}

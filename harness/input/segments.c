#include "input/segments.h"

#include "base/hash.h"
#include "input/literal.h"

#include <math.h>
#include <strings.h>
#include <sys/param.h>

static bool parse_length(char *text, uint64_t least, uint64_t *length, struct error *error)
{
    whole_number whole;
    const bool parsed = literal_whole(literal_trim(text), least, JOB_MAX_ELEMENTS, &whole, error);
    *length = parsed ? (uint64_t)whole : 0;
    return parsed;
}

bool segments_parse_lengths(const char *text, struct segment_lengths *lengths, struct error *error)
{
    char name[16] = "", first[64], second[64];
    int end = 0;
    sscanf(text, "%15[A-Za-z] ( %63[^,)], %63[^,)]) %n", name, first, second, &end);
    const bool is_pareto = strcasecmp(name, "pareto") == 0;
    *lengths = (struct segment_lengths){.kind = is_pareto ? SEGMENTS_PARETO : SEGMENTS_INTEGERS};
    if (!end || text[end] || (!is_pareto && strcasecmp(name, "integers") != 0))
        return error_set(error,
                         "`%s` is not a number, a range, integers(LO, HI) or pareto(ALPHA, LEAST); "
                         "a file goes in `segments_file`",
                         excerpt_of(text).text);
    if (!is_pareto)
        return parse_length(first, 0, &lengths->least, error) &&
               parse_length(second, 0, &lengths->most, error) &&
               (lengths->most >= MAX(lengths->least, 1) ||
                error_set(error, "integers(LO, HI) needs HI to be at least LO, and at least 1"));
    harness_value alpha;
    if (!literal_value(literal_trim(first), HARNESS_F64, &alpha, error))
        return false;
    lengths->alpha = alpha.f64;
    if (!(alpha.f64 >= 0.01 && alpha.f64 <= 100))
        return error_set(error, "pareto(ALPHA, LEAST) needs an ALPHA from 0.01 to 100");
    return parse_length(second, 1, &lengths->least, error) || error_prefix(error, "LEAST: ");
}

/* From another stream than the values of the same seed. */
static uint64_t draw_length(const struct segment_lengths *lengths, uint64_t seed, uint64_t number)
{
    const uint64_t bits = hash_at(~seed, number);
    if (lengths->kind == SEGMENTS_INTEGERS)
        return lengths->least + hash_below(bits, lengths->most - lengths->least + 1);
    const double unit = (double)((bits >> 11) + 1) * 0x1p-53;
    const double length = (double)lengths->least * pow(unit, -1 / lengths->alpha);
    return (uint64_t)MIN(length, (double)JOB_MAX_ELEMENTS);
}

bool segments_count(struct job *job, uint64_t seed, struct error *error)
{
    enum { ENOUGH_TO_ESTIMATE = 1 << 20 };
    struct ragged ragged = {0, 0};
    for (uint64_t total = 0; total < job->n;) {
        const uint64_t drawn = draw_length(&job->lengths, seed, ragged.count++);
        const uint64_t length = MIN(drawn, job->n - total);
        ragged.longest = MAX(ragged.longest, length);
        total += length;
        if (ragged.count % ENOUGH_TO_ESTIMATE)
            continue;
        const double expected = (double)ragged.count / (double)total * (double)job->n;
        if (expected > (double)JOB_MAX_RAGGED_SEGMENTS)
            return error_set(
                error, "%s would cut %s elements into about %.2g segments, and the limit is 2^30",
                job_field_text(job, FIELD_SEGMENT_LENGTH).text, text_count(job->n).text, expected);
    }
    job->ragged = ragged;
    return true;
}

void segments_generate(const struct job *job, uint64_t seed, int64_t *offsets)
{
    offsets[0] = 0;
    for (uint64_t i = 0; i < job->ragged.count; i++)
        offsets[i + 1] = offsets[i] + (int64_t)draw_length(&job->lengths, seed, i);
    offsets[job->ragged.count] = (int64_t)job->n;
}

#include "results/row.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define REQUIRED(record, field, kind) {#field, offsetof(struct record, field), kind, true}
#define OPTIONAL(record, field, kind) {#field, offsetof(struct record, field), kind, false}
/* clang-format on */

/* Scripts count on this order, so new columns go at the end, before `run`. */
static const struct column row_columns[] = {
    REQUIRED(row, row, COLUMN_COUNT),
    OPTIONAL(row, experiment, COLUMN_NAME),
    REQUIRED(row, backend, COLUMN_TEXT),
    OPTIONAL(row, variant, COLUMN_TEXT),
    OPTIONAL(row, params, COLUMN_TEXT),
    OPTIONAL(row, device, COLUMN_TEXT),
    REQUIRED(row, primitive, COLUMN_TEXT),
    OPTIONAL(row, op, COLUMN_TEXT),
    REQUIRED(row, type, COLUMN_TEXT),
    OPTIONAL(row, scan, COLUMN_TEXT),
    OPTIONAL(row, in_place, COLUMN_TEXT),
    OPTIONAL(row, offset, COLUMN_COUNT),
    REQUIRED(row, n, COLUMN_COUNT),
    OPTIONAL(row, bytes, COLUMN_COUNT),
    OPTIONAL(row, input, COLUMN_TEXT),
    OPTIONAL(row, seed, COLUMN_NUMERAL),
    OPTIONAL(row, init, COLUMN_NUMERAL),
    OPTIONAL(row, alpha, COLUMN_NUMERAL),
    OPTIONAL(row, timing, COLUMN_TEXT),
    OPTIONAL(row, cache, COLUMN_TEXT),
    REQUIRED(row, status, COLUMN_STATUS),
    OPTIONAL(row, detail, COLUMN_TEXT),
    OPTIONAL(row, clock, COLUMN_TEXT),
    OPTIONAL(row, samples, COLUMN_COUNT),
    OPTIONAL(row, calls_per_sample, COLUMN_COUNT),
    OPTIONAL(row, median_us, COLUMN_REAL),
    OPTIONAL(row, ci_low_us, COLUMN_REAL),
    OPTIONAL(row, ci_high_us, COLUMN_REAL),
    OPTIONAL(row, min_us, COLUMN_REAL),
    OPTIONAL(row, mean_us, COLUMN_REAL),
    OPTIONAL(row, stddev_us, COLUMN_REAL),
    OPTIONAL(row, call_us, COLUMN_REAL),
    OPTIONAL(row, gb_per_s, COLUMN_REAL),
    OPTIONAL(row, gelem_per_s, COLUMN_REAL),
    OPTIONAL(row, percent_of_ceiling, COLUMN_REAL),
    OPTIONAL(row, baseline, COLUMN_TEXT),
    OPTIONAL(row, speedup, COLUMN_REAL),
    OPTIONAL(row, speedup_low, COLUMN_REAL),
    OPTIONAL(row, speedup_high, COLUMN_REAL),
    OPTIONAL(row, speedup_basis, COLUMN_TEXT),
    OPTIONAL(row, result, COLUMN_NUMERAL),
    OPTIONAL(row, max_error, COLUMN_REAL),
    OPTIONAL(row, repeatable, COLUMN_TEXT),
    OPTIONAL(row, flags, COLUMN_TEXT),
    OPTIONAL(row, output_file, COLUMN_TEXT),
    OPTIONAL(row, input_file, COLUMN_TEXT),
    OPTIONAL(row, requested_params, COLUMN_TEXT),
    OPTIONAL(row, baseline_row, COLUMN_COUNT),
    OPTIONAL(row, rounds, COLUMN_COUNT),
    OPTIONAL(row, resolution_us, COLUMN_REAL),
    {"case", offsetof(struct row, case_number), COLUMN_COUNT, false},
    OPTIONAL(row, case_rows, COLUMN_COUNT),
    OPTIONAL(row, shape, COLUMN_NUMERAL_OR_TEXT),
    OPTIONAL(row, axis, COLUMN_COUNT),
    OPTIONAL(row, segment_length, COLUMN_NUMERAL_OR_TEXT),
    OPTIONAL(row, segments, COLUMN_COUNT),
    OPTIONAL(row, direction, COLUMN_TEXT),
    OPTIONAL(row, pairs, COLUMN_TEXT),
    OPTIONAL(row, out_type, COLUMN_TEXT),
    OPTIONAL(row, out_offset, COLUMN_COUNT),
    OPTIONAL(row, b_offset, COLUMN_COUNT),
    OPTIONAL(row, run, COLUMN_TEXT),
};

static const struct column sample_columns[] = {
    REQUIRED(sample, row, COLUMN_COUNT),    REQUIRED(sample, round, COLUMN_COUNT),
    OPTIONAL(sample, launch, COLUMN_COUNT), OPTIONAL(sample, timing, COLUMN_TEXT),
    REQUIRED(sample, time_us, COLUMN_REAL), OPTIONAL(sample, throttled, COLUMN_TEXT),
};

static const struct column fact_columns[] = {
    REQUIRED(fact, key, COLUMN_TEXT),
    OPTIONAL(fact, value, COLUMN_NAME),
};

const struct schema row_schema = {"results.csv", row_columns, COUNT_OF(row_columns) - 1,
                                  sizeof(struct row)};
const struct schema joined_row_schema = {"results.csv", row_columns, COUNT_OF(row_columns),
                                         sizeof(struct row)};
const struct schema sample_schema = {"samples.csv", sample_columns, COUNT_OF(sample_columns),
                                     sizeof(struct sample)};
const struct schema fact_schema = {"environment.csv", fact_columns, COUNT_OF(fact_columns),
                                   sizeof(struct fact)};

struct row row_empty(void)
{
    struct row row;
    record_clear(&row_schema, &row);
    return row;
}

/* The column that has the field's name. */
static const struct column *column_of(enum field field)
{
    static const struct column *found[FIELD_COUNT];
    for (const struct column *column = row_columns; !found[field]; column++)
        if (strcmp(column->name, job_fields[field].column) == 0)
            found[field] = column;
    return found[field];
}

void row_set_job(struct row *row, const struct job *job, struct label storage[FIELD_COUNT])
{
    for (int field = 0; field < FIELD_COUNT; field++) {
        void *cell = (char *)row + column_of(field)->offset;
        storage[field] = job_field_text(job, field);
        if (column_of(field)->kind != COLUMN_COUNT)
            *(const char **)cell = storage[field].text;
        else if (*storage[field].text)
            *(double *)cell = strtod(storage[field].text, NULL);
    }
}

const char *row_field_text(const struct row *row, enum field field, struct label *storage)
{
    const void *cell = (const char *)row + column_of(field)->offset;
    if (column_of(field)->kind != COLUMN_COUNT)
        return *(const char *const *)cell;
    const double count = *(const double *)cell;
    snprintf(storage->text, sizeof storage->text, "%" PRIu64, count >= 0 ? (uint64_t)count : 0);
    return count >= 0 ? storage->text : "";
}

bool row_is_timed(const struct row *row)
{
    return status_has_time(row->status) && row->median_us > 1e-9;
}

bool row_has_flag(const struct row *row, const char *flag)
{
    for (const char *rest = row->flags; rest && *rest; rest += strspn(rest, ";")) {
        const size_t length = strcspn(rest, ";");
        if (length == strlen(flag) && strncmp(rest, flag, length) == 0)
            return true;
        rest += length;
    }
    return false;
}

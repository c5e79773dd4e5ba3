/* One line each of results.csv, samples.csv and environment.csv, as docs/results.md describes. */
#ifndef HARNESS_RESULTS_ROW_H
#define HARNESS_RESULTS_ROW_H

#include "model/job.h"
#include "model/status.h"
#include "model/timing.h"
#include "results/records.h"

/* A missing cell is NaN, or NULL or "" for text. Counts are doubles too, so they can be missing. */
struct row {
    double row, case_number; /* places in the plan, from 1; the column is `case` */
    const char *experiment, *backend, *variant;
    const char *params, *requested_params; /* with `auto` resolved, and as asked for */
    const char *device;

    const char *primitive, *op, *type, *scan, *in_place;
    const char *shape, *segment_length, *direction, *pairs, *out_type;
    double offset, out_offset, b_offset, n, axis, segments, bytes;
    const char *input, *seed, *init, *alpha, *timing, *cache;

    enum status status;
    const char *detail;

    const char *clock; /* "device" or "host" */
    double samples, rounds, calls_per_sample;
    double median_us, ci_low_us, ci_high_us, min_us, mean_us, stddev_us, call_us;
    double resolution_us; /* the clock's step, per call; no interval is narrower */
    double gb_per_s, gelem_per_s, percent_of_ceiling;

    const char *baseline; /* "backend:variant" of the row compared with, or as the file names it */
    double baseline_row;
    double speedup, speedup_low, speedup_high;
    const char *speedup_basis; /* a `timing` word: the row's own, or "call" across clocks */

    const char *result;
    double max_error;
    const char *repeatable;
    const char *flags; /* split by ";": in_cache, noisy, throttled, few_rounds, sequential */
    const char *input_file, *output_file; /* saved under data/ */
    double case_rows; /* how many rows its case has; folder_add_case fills it in */
    const char *run;  /* set by a report, and written only where it joins several runs */
};

struct sample {
    double row, round, launch; /* each from 1 */
    /* The row's `timing`; or "call" for the samples behind `call_us`, where those differ. */
    const char *timing;
    double time_us; /* per call */
    const char *throttled;
};

struct fact {
    const char *key, *value;
};

extern const struct schema row_schema, sample_schema, fact_schema;
extern const struct schema joined_row_schema; /* with the column `run` */

/* A row with every cell missing. */
struct row row_empty(void);

/* Fill in, and read, the cells of the job's fields. Their text may point into `storage`. */
void row_set_job(struct row *row, const struct job *job, struct label storage[FIELD_COUNT]);
const char *row_field_text(const struct row *row, enum field field, struct label *storage);

/* True if the row has a time that can be divided by. */
bool row_is_timed(const struct row *row);

bool row_has_flag(const struct row *row, const char *flag);

#endif

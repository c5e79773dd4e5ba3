#include "run/rows.h"

#include "base/alloc.h"
#include "run/rounds.h"
#include "run/speedup.h"
#include "stats/stopping.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Until the data are this many times the cache, it still holds a telling share of the writes. */
enum { CACHES_TO_LEAVE_CACHE = 4 };

struct case_records {
    const struct case_state *current;
    const struct devices *devices;
    char **texts; /* that the rows point to */
    size_t text_count;
    struct label fields[FIELD_COUNT];
    struct sample *samples;
    size_t sample_count;
};

static const char *keep(struct case_records *records, char *text)
{
    records->texts = alloc_grow(records->texts, records->text_count, sizeof *records->texts);
    return records->texts[records->text_count++] = text;
}

static const char *keep_value(struct case_records *records, harness_type type, harness_value value)
{
    return keep(records, alloc_format("%s", element_format(type, value).text));
}

static struct row describe_case(struct case_records *records)
{
    const struct plan_case *planned = records->current->planned;
    const struct plan_section *section = planned->section;
    const struct job *job = &planned->job;
    struct row row = row_empty();
    row.case_number = (double)records->current->number;
    row.experiment = section->name;
    row_set_job(&row, job, records->fields);
    row.bytes = (double)job_moved_bytes(job);
    row.input = input_text(section->input);
    if (job->lengths.kind == SEGMENTS_GIVEN)
        row.segment_length = input_text(section->segments.input);
    if (!input_is_file(section->input) || (job_is_ragged(job) && !section->segments.input))
        row.seed = keep(records, alloc_format("%" PRIu64, section->seed));
    row.input_file = records->current->input_file;
    row.timing = timing_names[planned->timing];
    row.cache = cache_names[planned->cache];
    row.baseline = section->baseline_text;
    return row;
}

static void add_identity(struct case_records *records, const struct row_state *state,
                         struct row *row)
{
    const struct variant *variant = state->variant;
    row->row = (double)state->number;
    row->backend = variant->label;
    row->variant = variant->name;
    row->params = row->requested_params = variant->params_text;
    row->device = state->opened ? state->opened->device.name : NULL;
    row->status = state->client.outcome.status;
    row->detail = state->client.outcome.detail;
    row->output_file = state->output_file;
    if (state->verified) {
        struct variant resolved = *variant;
        memcpy(resolved.params, state->first_call.result.params, sizeof resolved.params);
        row->params = keep(records, variant_params_text(&resolved));
    }
}

static const char *flags_of(struct case_records *records, const struct row_state *state,
                            bool confident)
{
    const struct plan_case *planned = records->current->planned;
    const uint64_t cache_bytes = state->opened->device.cache_bytes;
    const struct {
        bool raised;
        const char *name;
    } flags[] = {
        {job_footprint_bytes(&planned->job) < CACHES_TO_LEAVE_CACHE * cache_bytes, "in_cache"},
        {!stopping_is_precise(&state->times[SAMPLE_OWN].series, RUN_CONFIDENCE,
                              planned->section->precision, state->times[SAMPLE_OWN].resolution_us),
         "noisy"},
        {memchr(state->throttled, true, state->sample_count) != NULL, "throttled"},
        {!confident, "few_rounds"},
        {state->sequential, "sequential"},
        {state->opened->runs_older_code, "older_ptx"},
    };
    char text[96] = "", *end = text;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].raised)
            end += sprintf(end, "%s%s", *text ? ";" : "", flags[i].name);
    return keep(records, alloc_format("%s", text));
}

static void add_figures(struct case_records *records, const struct row_state *state,
                        struct row *row)
{
    const struct job *job = &records->current->planned->job;
    const struct row_times *times = &state->times[SAMPLE_OWN];
    const struct interval interval = stats_median_interval(
        &times->series, state->stopped_early ? STOPPING_CONFIDENCE : RUN_CONFIDENCE);
    const struct moments moments = series_moments(times->readings, state->sample_count);
    row->clock = state->device_clock ? "device" : "host";
    row->samples = (double)state->sample_count;
    row->rounds = state->rounds;
    row->calls_per_sample = times->calls_per_sample;
    row->resolution_us = times->resolution_us;
    row->median_us = times->series.median;
    row->ci_low_us = interval.low;
    row->ci_high_us = interval.high;
    row->min_us = moments.min;
    row->mean_us = moments.mean;
    row->stddev_us = moments.stddev;
    row->call_us = row_state_call_times(state)->series.median;
    row->gb_per_s = row->bytes / row->median_us / 1e3;
    row->gelem_per_s = row->n / row->median_us / 1e3;
    row->percent_of_ceiling =
        100 * row->gb_per_s /
        devices_ceiling_gb_per_s(records->devices, row->device, job->primitive);
    row->flags = flags_of(records, state, interval.confident);
    if (job_output_count(job))
        row->result = keep_value(records, job_out_type(job), state->first_call.result.last);
    row->max_error = state->first_call.verdict.max_error;
    row->repeatable = no_yes_names[state->repeatable];
}

static void add_speedup(struct case_records *records, const struct row_state *state,
                        struct row *row)
{
    const struct speedup speedup =
        speedup_of(state, records->current->rows, records->current->count);
    if (!speedup.baseline)
        return;
    const struct variant *variant = speedup.baseline->variant;
    row->baseline = keep(records, alloc_format("%s:%s", variant->label, variant->name));
    row->baseline_row = (double)speedup.baseline->number;
    row->speedup = speedup.ratio;
    row->speedup_low = speedup.interval.low;
    row->speedup_high = speedup.interval.high;
    row->speedup_basis = speedup.from_calls ? timing_names[TIMING_CALL] : row->timing;
}

static void add_samples(struct case_records *records, const struct row_state *state,
                        const struct row *row)
{
    for (unsigned kind = 0; kind < state->kind_count; kind++) {
        for (size_t i = 0; i < state->sample_count; i++) {
            const struct reading *reading = &state->times[kind].readings[i];
            records->samples =
                alloc_grow(records->samples, records->sample_count, sizeof *records->samples);
            records->samples[records->sample_count++] = (struct sample){
                .row = row->row,
                .round = reading->round,
                .launch = reading->launch,
                .timing = kind == SAMPLE_OWN ? row->timing : timing_names[TIMING_CALL],
                .time_us = reading->time_us,
                .throttled = no_yes_names[state->throttled[i]],
            };
        }
    }
}

bool rows_write(const struct case_state *current, const struct devices *devices,
                struct folder *folder, struct error *error)
{
    struct case_records records = {.current = current, .devices = devices};
    const struct row of_case = describe_case(&records);
    struct row *rows = alloc_zeroed(current->count, sizeof *rows);
    for (size_t i = 0; i < current->count; i++) {
        const struct row_state *state = &current->rows[i];
        rows[i] = of_case;
        add_identity(&records, state, &rows[i]);
        if (!row_state_has_time(state))
            continue;
        add_figures(&records, state, &rows[i]);
        add_speedup(&records, state, &rows[i]);
        add_samples(&records, state, &rows[i]);
    }
    const bool written =
        folder_add_case(folder, rows, current->count, records.samples, records.sample_count, error);
    for (size_t i = 0; i < records.text_count; i++)
        free(records.texts[i]);
    free(records.texts);
    free(records.samples);
    free(rows);
    return written;
}

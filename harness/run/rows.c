#include "run/rows.h"

#include "base/alloc.h"
#include "run/facts.h"
#include "run/rounds.h"
#include "run/speedup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Until the data are this many times the cache, it still holds a telling share of the writes. */
enum { CACHES_TO_LEAVE_CACHE = 4 };

struct draft {
    const struct contest *contest;
    const struct folder *folder;
    char **texts; /* that the rows point to */
    size_t text_count;
    struct label fields[FIELD_COUNT];
    struct sample *samples;
    size_t sample_count;
};

static const char *keep(struct draft *draft, char *text)
{
    draft->texts = alloc_grow(draft->texts, draft->text_count, sizeof *draft->texts);
    return draft->texts[draft->text_count++] = text;
}

static const char *keep_value(struct draft *draft, harness_type type, harness_value value)
{
    return keep(draft, alloc_format("%s", element_format(type, value).text));
}

static struct row describe_case(struct draft *draft)
{
    const struct plan_case *planned = draft->contest->planned;
    const struct plan_section *section = planned->section;
    const struct job *job = &planned->job;
    struct row row = row_empty();
    row.case_number = (double)draft->contest->number;
    row.experiment = section->name;
    row_set_job(&row, job, draft->fields);
    row.bytes = (double)job_moved_bytes(job);
    row.input = input_text(section->input);
    if (!input_is_file(section->input))
        row.seed = keep(draft, alloc_format("%" PRIu64, section->seed));
    row.input_file = draft->contest->input_file;
    row.timing = timing_names[planned->timing];
    row.cache = cache_names[planned->cache];
    row.baseline = section->baseline_text;
    return row;
}

static void add_identity(struct draft *draft, const struct entrant *entrant, struct row *row)
{
    const struct variant *entry = entrant->entry;
    row->row = (double)entrant->row;
    row->backend = entry->label;
    row->variant = entry->name;
    row->params = row->requested_params = entry->params_text;
    row->device = entrant->opened ? entrant->opened->device.name : NULL;
    row->status = entrant->client.outcome.status;
    row->detail = entrant->client.outcome.detail;
    row->output_file = entrant->output_file;
    if (entrant->verified) {
        struct variant resolved = *entry;
        memcpy(resolved.params, entrant->finding.verified.params, sizeof resolved.params);
        row->params = keep(draft, variant_params_text(&resolved));
    }
}

static const char *flags_of(struct draft *draft, const struct entrant *entrant, bool confident)
{
    const struct plan_case *planned = draft->contest->planned;
    const uint64_t cache_bytes = entrant->opened->device.cache_bytes;
    const struct {
        bool raised;
        const char *name;
    } flags[] = {
        {job_footprint_bytes(&planned->job) < CACHES_TO_LEAVE_CACHE * cache_bytes, "in_cache"},
        {!rounds_are_precise(&entrant->tracks[STREAM_OWN].series, planned->section->precision),
         "noisy"},
        {memchr(entrant->throttled, true, entrant->sample_count) != NULL, "throttled"},
        {!confident, "few_rounds"},
        {entrant->sequential, "sequential"},
        {entrant->opened->runs_older_code, "older_ptx"},
    };
    char text[96] = "", *end = text;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].raised)
            end += sprintf(end, "%s%s", *text ? ";" : "", flags[i].name);
    return keep(draft, alloc_format("%s", text));
}

static void add_figures(struct draft *draft, const struct entrant *entrant, struct row *row)
{
    const struct job *job = &draft->contest->planned->job;
    const struct track *track = &entrant->tracks[STREAM_OWN];
    const struct interval interval = stats_median_interval(&track->series, RUN_CONFIDENCE);
    const struct moments moments = series_moments(track->readings, entrant->sample_count);
    row->clock = entrant->device_clock ? "device" : "host";
    row->samples = (double)entrant->sample_count;
    row->rounds = entrant->rounds;
    row->calls_per_sample = track->calls_per_sample;
    row->resolution_us = track->resolution_us;
    row->median_us = track->series.median;
    row->ci_low_us = interval.low;
    row->ci_high_us = interval.high;
    row->min_us = moments.min;
    row->mean_us = moments.mean;
    row->stddev_us = moments.stddev;
    row->call_us = entrant_call_track(entrant)->series.median;
    row->gb_per_s = row->bytes / row->median_us / 1e3;
    row->gelem_per_s = row->n / row->median_us / 1e3;
    row->percent_of_ceiling =
        100 * row->gb_per_s / facts_ceiling_gb_per_s(draft->folder, row->device, job->primitive);
    row->flags = flags_of(draft, entrant, interval.confident);
    if (job_output_count(job))
        row->result = keep_value(draft, job->type, entrant->finding.verified.last);
    row->max_error = entrant->finding.verdict.max_error;
    row->repeatable = no_yes_names[entrant->repeatable];
}

static void add_speedup(struct draft *draft, const struct entrant *entrant, struct row *row)
{
    const struct speedup speedup =
        speedup_of(entrant, draft->contest->entrants, draft->contest->count);
    if (!speedup.baseline)
        return;
    const struct variant *entry = speedup.baseline->entry;
    row->baseline = keep(draft, alloc_format("%s:%s", entry->label, entry->name));
    row->baseline_row = (double)speedup.baseline->row;
    row->speedup = speedup.ratio;
    row->speedup_low = speedup.interval.low;
    row->speedup_high = speedup.interval.high;
    row->speedup_basis = speedup.from_calls ? timing_names[TIMING_CALL] : row->timing;
}

static void add_samples(struct draft *draft, const struct entrant *entrant, const struct row *row)
{
    for (unsigned stream = 0; stream < entrant->track_count; stream++) {
        for (size_t i = 0; i < entrant->sample_count; i++) {
            const struct reading *reading = &entrant->tracks[stream].readings[i];
            draft->samples =
                alloc_grow(draft->samples, draft->sample_count, sizeof *draft->samples);
            draft->samples[draft->sample_count++] = (struct sample){
                .row = row->row,
                .round = reading->round,
                .launch = reading->launch,
                .timing = stream == STREAM_OWN ? row->timing : timing_names[TIMING_CALL],
                .time_us = reading->time_us,
                .throttled = no_yes_names[entrant->throttled[i]],
            };
        }
    }
}

bool rows_write(const struct contest *contest, struct folder *folder, struct error *error)
{
    struct draft draft = {.contest = contest, .folder = folder};
    const struct row of_case = describe_case(&draft);
    struct row *rows = alloc_zeroed(contest->count, sizeof *rows);
    for (size_t i = 0; i < contest->count; i++) {
        const struct entrant *entrant = &contest->entrants[i];
        rows[i] = of_case;
        add_identity(&draft, entrant, &rows[i]);
        if (!entrant_is_sound(entrant))
            continue;
        add_figures(&draft, entrant, &rows[i]);
        add_speedup(&draft, entrant, &rows[i]);
        add_samples(&draft, entrant, &rows[i]);
    }
    const bool written =
        folder_add_case(folder, rows, contest->count, draft.samples, draft.sample_count, error);
    for (size_t i = 0; i < draft.text_count; i++)
        free(draft.texts[i]);
    free(draft.texts);
    free(draft.samples);
    free(rows);
    return written;
}

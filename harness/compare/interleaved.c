/* One run in which the two builds took turns. The first half of each case's rows is the old
 * build's, and the second half is the new one's, in the same order. */
#include "compare/steps.h"

#include "base/alloc.h"
#include "report/speedup.h"
#include "stats/paired.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_LAUNCHES = 60 }; /* unless the experiment asks for more */

/* The chance that any of a comparison's intervals misses, at one look. */
static const double RISK_OF_ALL = 0.05;

const char *const compare_labels[SIDE_COUNT] = {"old", "new"};

static double confidence_for(size_t row_count)
{
    return 1 - RISK_OF_ALL / fmax((double)row_count / 2, 1);
}

static bool can_pair(const struct plan_section *section)
{
    const size_t half = section->variant_count / 2;
    const struct variant *old = section->variants, *new = old + half;
    bool fine = section->variant_count == 2 * half;
    for (size_t i = 0; fine && i < half; i++) {
        /* One variant may be set against another. Several must have the same names. */
        const bool both_first = old[i].index == old->index && new[i].index == new->index;
        fine = !strcmp(old[i].label, compare_labels[SIDE_OLD]) &&
               !strcmp(new[i].label, compare_labels[SIDE_NEW]) &&
               (!strcmp(old[i].name, new[i].name) ||
                (both_first && old[half - 1].index == old->index));
    }
    return fine;
}

bool compare_prepare_plan(struct plan *plan, double threshold, struct error *error)
{
    for (size_t i = 0; i < plan->section_count; i++) {
        struct plan_section *section = &plan->sections[i];
        if (!can_pair(section))
            return error_set(error,
                             "[%s]: OLD and NEW must have the same variants, and as many parameter "
                             "values; name one variant of each, or set the parameters for both",
                             section->name);
        section->launches = MAX(section->launches, MOST_LAUNCHES);
        section->samples = 0;
        section->gate = (struct plan_gate){1 + threshold, confidence_for(plan->row_count)};
    }
    return true;
}

struct reading_list {
    struct reading *items;
    size_t count;
};

struct sample_sink {
    const struct saved_run *run;
    const char **timings; /* by row: which of its samples are wanted */
    struct reading_list *lists;
};

/* A whole run's rows are numbered from 1, without gaps. */
static void take_sample(void *argument, const void *record, size_t end)
{
    const struct sample_sink *sink = argument;
    const struct sample *sample = record;
    if (!sample || !end || sample->row < 1 || sample->row > (double)sink->run->row_count)
        return;
    const size_t index = (size_t)sample->row - 1;
    if (!sink->timings[index] || strcmp(sample->timing, sink->timings[index]) != 0)
        return;
    struct reading_list *list = &sink->lists[index];
    list->items = alloc_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] =
        (struct reading){sample->time_us, (unsigned)sample->round, (unsigned)sample->launch};
}

static void pair_rows(struct comparison *comparison, const char **timings)
{
    const struct saved_run *run = comparison->runs;
    comparison->pairs = alloc_zeroed(run->row_count, sizeof *comparison->pairs);
    for (size_t i = 0; i < run->row_count; i++) {
        const struct row *new = &run->rows[i];
        const size_t half = (size_t) new->case_rows / 2;
        if (strcmp(new->backend, compare_labels[SIDE_NEW]) != 0 || half > i)
            continue;
        const struct row *old = new - half;
        struct row_pair *pair = &comparison->pairs[comparison->pair_count++];
        *pair = (struct row_pair){{old, new}, .ratio = NAN};
        /* Rows that were timed one after another share no round, whatever its number. */
        if (!pair_is_timed(pair) || row_has_flag(new, "sequential"))
            continue;
        /* A row on the host's clock has no other samples than those of whole calls. */
        for (size_t index = i - half; index <= i; index += half)
            timings[index] =
                speedup_needs_calls(old, new) && !strcmp(run->rows[index].clock, "device")
                    ? timing_names[TIMING_CALL]
                    : new->timing;
    }
}

bool compare_interleaved(struct comparison *comparison, const char *path, double threshold,
                         struct error *error)
{
    *comparison =
        (struct comparison){.is_interleaved = true, .threshold = threshold, .control_ratio = 1};
    struct saved_run *run = comparison->runs;
    if (!saved_load(run, path, error))
        return false;
    struct sample_sink sink = {run, alloc_zeroed(run->row_count, sizeof *sink.timings),
                               alloc_zeroed(run->row_count, sizeof *sink.lists)};
    pair_rows(comparison, sink.timings);
    const bool fine = saved_read_samples(run, take_sample, &sink, error);
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct row_pair *pair = &comparison->pairs[i];
        const struct reading_list old = sink.lists[pair->rows[SIDE_OLD] - run->rows],
                                  new = sink.lists[pair->rows[SIDE_NEW] - run->rows];
        const struct paired_ratio paired = paired_ratio(new.items, new.count, old.items, old.count,
                                                        confidence_for(run->row_count));
        pair->ratio = paired.ratio;
        pair->interval = paired.interval;
        const double allowance = paired.interval.confident ? 1 : INFINITY;
        compare_judge(comparison, pair, (struct allowance){allowance, allowance, 1});
    }
    for (size_t i = 0; i < run->row_count; i++)
        free(sink.lists[i].items);
    free(sink.lists);
    free(sink.timings);
    return fine;
}

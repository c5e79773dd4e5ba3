/* Warnings about missing shards, rows and speed-ups, and about a busy machine. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "report/format/digits.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* Writes "2, 5 to 9", and returns how many shards that is. */
static unsigned list_missing_shards(FILE *stream, const struct saved_run *run)
{
    const unsigned count = join_shard_count(run);
    bool *present = join_shards(run);
    unsigned missing = 0;
    for (unsigned first = 1, last; first <= count; first = last + 1) {
        for (last = first; !present[first] && last < count && !present[last + 1];)
            last++;
        if (present[first])
            continue;
        fprintf(stream, "%s%u", missing ? ", " : "", first);
        if (last > first)
            fprintf(stream, "%s%u", last > first + 1 ? " to " : ", ", last);
        missing += last - first + 1;
    }
    free(present);
    return missing;
}

static void warn_of_run(struct document *document, const struct joined_run *run, bool labelled)
{
    const char *label = labelled ? run->label : "", *colon = labelled ? ": " : "";
    if (labelled) {
        const char *cpu = saved_fact(&run->whole, "host.cpu"),
                   *host = saved_fact(&run->whole, "host.name");
        document_add(document, ITEM_PARAGRAPH, "[%s] is the run in %s%s%s%s%s%s.", label,
                     run->parts->folder, run->part_count > 1 ? " and its other shards" : "",
                     *host ? ", on " : "", host, *cpu ? ", with " : "", cpu);
    }
    if (run->why_not_joined)
        document_add(document, ITEM_WARNING, "%s", run->why_not_joined);
    struct buffer shards;
    const unsigned missing = list_missing_shards(buffer_open(&shards), &run->whole);
    buffer_close(&shards);
    const size_t planned = strtoull(saved_fact(&run->whole, "planned_rows"), NULL, 10);
    if (missing && join_shard_count(&run->whole) > 1)
        document_add(document, ITEM_WARNING,
                     "%s%sMissing shard%s %s of %u. Only %zu of the %zu planned rows are here.",
                     label, colon, digits_plural(missing), shards.text,
                     join_shard_count(&run->whole), run->whole.row_count, planned);
    else if (run->whole.row_count < planned)
        document_add(document, ITEM_WARNING,
                     "%s%sUnfinished: only %zu of the %zu planned rows are here. --resume measures "
                     "the missing ones.",
                     label, colon, run->whole.row_count, planned);
    free(shards.text);
}

/* `baseline` is as the experiment gave it, such as "best(cuda, cpu_vendor:*)". */
static bool names_backend(const char *baseline, const char *backend)
{
    const size_t length = strlen(backend);
    for (const char *at = baseline; (at = strcasestr(at, backend)); at++)
        if ((at == baseline || strchr("(, ", at[-1])) && strchr(":=,) ", at[length]))
            return true;
    return false;
}

/* Among the rows of the case that starts at number `first`. */
static const struct row *failed_baseline(const struct row_list *rows, size_t first,
                                         const struct row *row)
{
    for (size_t i = first; i < rows->count && case_is_same(rows->items[i], row); i++)
        if (!row_is_timed(rows->items[i]) && names_backend(row->baseline, rows->items[i]->backend))
            return rows->items[i];
    return NULL;
}

static void count_causes(struct dictionary *causes, const struct report_section *section)
{
    const struct row_list *rows = &section->rows;
    for (size_t i = 0, first = 0; i < rows->count; i++) {
        const struct row *row = rows->items[i];
        if (!row_is_timed(row) || !isnan(row->speedup) || !*row->baseline)
            continue;
        while (!case_is_same(row, rows->items[first]))
            first++;
        const struct row *cause = failed_baseline(rows, first, row);
        const bool has_reason = cause && !status_is_failure(cause->status) && *cause->detail;
        dictionary_take(causes, alloc_format("%s: the baseline, %s, has no time there%s%s%s%s%s",
                                             section->name, row->baseline, cause ? " (" : "",
                                             cause ? status_names[cause->status] : "",
                                             has_reason ? ": " : "",
                                             has_reason ? cause->detail : "", cause ? ")" : ""));
    }
}

static bool ceilings_were_busy(const struct joined *joined)
{
    for (const struct joined_run *run = joined->runs; run < joined->runs + joined->run_count; run++)
        for (size_t i = 0; i < run->whole.fact_count; i++)
            if (!fnmatch("device.*.busy", run->whole.facts[i].key, 0) &&
                !strcmp(run->whole.facts[i].value, "yes"))
                return true;
    return false;
}

static void warn_if_busy(struct document *document, const struct report *report)
{
    size_t timed = 0, noisy = 0;
    for (size_t i = 0; i < report->rows.count; i++) {
        timed += row_is_timed(report->rows.items[i]);
        noisy += metric_is_noisy(report->rows.items[i], 0.1);
    }
    const bool low_ceilings = ceilings_were_busy(&report->joined);
    char times[96] = "";
    if (4 * noisy > timed)
        snprintf(times, sizeof times, "%zu of %zu times are uncertain by over 10%%", noisy, timed);
    if (*times || low_ceilings)
        document_add(document, ITEM_WARNING,
                     "The machine seems to have been busy: %s%s%s. Run again when it is idle.",
                     times, *times && low_ceilings ? ", and " : "",
                     low_ceilings ? "shares of the ceiling may be too high" : "");
}

void content_warnings(struct document *document, const struct report *report, size_t limit)
{
    for (size_t i = 0; i < report->joined.run_count; i++)
        warn_of_run(document, &report->joined.runs[i], report->joined.run_count > 1);
    warn_if_busy(document, report);
    struct dictionary causes = {0};
    for (size_t s = 0; s < report->section_count; s++)
        count_causes(&causes, &report->sections[s]);
    for (size_t i = 0; i < causes.count && i < limit; i++)
        document_add(document, ITEM_WARNING, "No speed-up for %zu row%s of %s.", causes.uses[i],
                     digits_plural(causes.uses[i]), causes.words[i]);
    dictionary_free(&causes);
}

#include "compare/steps.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "report/format/digits.h"
#include "report/metric.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* With more than this share of the rows undecided, the runs cannot be called alike. */
static const double MOST_UNDECIDED = 0.1;

static const struct row *either_row(const struct row_pair *pair)
{
    return pair->rows[pair->rows[SIDE_NEW] ? SIDE_NEW : SIDE_OLD];
}

/* What must be said to tell the rows apart. */
struct naming {
    unsigned facets;
    struct label_set labels;
};

static void add_names(struct table *table, struct naming *naming, const struct row *row)
{
    if (naming->facets) {
        char *what = facet_describe(row, naming->facets);
        table_add(table, "%s", what);
        free(what);
    }
    table_add(table, "%s", digits_size(row->n).text);
    char place[32];
    snprintf(place, sizeof place, "%p", (const void *)row);
    table_add(table, "%s", labels_add(&naming->labels, row, NULL, NULL, place)->name);
}

static struct table *start_table(struct document *document, const struct naming *naming,
                                 const char *caption)
{
    struct table *table = &document_add(document, ITEM_TABLE, "%s", caption)->table;
    if (naming->facets)
        table_add_column(table, ALIGN_LEFT, "Case");
    table_add_column(table, ALIGN_LEFT, "Size");
    table_add_column(table, ALIGN_LEFT, "Backend");
    return table;
}

static void add_times(struct table *table, const struct row_pair *pair)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        metric_add_cell(table, METRIC_TIME, pair->rows[side])->marks &= ~MARK_NOISY;
    table_add(table, "%s", digits_of(pair->ratio).text);
    table_add(table, "%s", digits_range(pair->interval.low, pair->interval.high).text);
    const bool changed = pair->change == CHANGE_FASTER || pair->change == CHANGE_SLOWER;
    table_add(table, "%s",
              !changed                        ? "no clear change"
              : pair->change == CHANGE_FASTER ? "faster"
                                              : "slower")
        ->bold = changed;
}

static void add_status_change(struct table *table, const struct row_pair *pair)
{
    const struct row *old = pair->rows[SIDE_OLD], *new = pair->rows[SIDE_NEW];
    if (!old || !new)
        table_add(table, "only in the %s run (%s)", old ? "old" : "new",
                  status_names[either_row(pair)->status]);
    else
        table_add(table, "was %s, is %s%s%s", status_names[old->status], status_names[new->status],
                  *new->detail ? ": " : "", new->detail)
            ->bold = pair->change == CHANGE_BROKEN;
}

static void add_tables(struct document *document, const struct comparison *comparison,
                       struct naming *naming)
{
    static const char *const headings[] = {"Old µs", "New µs", "Ratio", "Interval"};
    struct table *times = NULL, *statuses = NULL;
    for (enum change change = CHANGE_NONE; change < CHANGE_COUNT; change++) {
        const bool of_status =
            change == CHANGE_UNMATCHED || change == CHANGE_FIXED || change == CHANGE_BROKEN;
        if (comparison->counts[change] && of_status && !statuses) {
            statuses =
                start_table(document, naming, "Rows that are unmatched, or have a new status.");
            table_add_column(statuses, ALIGN_PROSE, "Change");
        } else if (comparison->counts[change] && !of_status && !times) {
            times = start_table(document, naming,
                                "The new time over the old. The intervals allow for the number of "
                                "rows, and for the drift between the runs.");
            for (size_t i = 0; i < COUNT_OF(headings); i++)
                table_add_column(times, ALIGN_RIGHT, "%s", headings[i]);
            table_add_column(times, ALIGN_LEFT, "Verdict");
        }
        for (size_t i = 0; i < comparison->pair_count; i++) {
            const struct row_pair *pair = &comparison->pairs[i];
            if (pair->change != change)
                continue;
            add_names(of_status ? statuses : times, naming, either_row(pair));
            (of_status ? add_status_change : add_times)(of_status ? statuses : times, pair);
        }
    }
}

static void warn_of_machines(struct document *document, const struct comparison *comparison)
{
    static const char *const patterns[] = {"host.cpu", "host.threads", "host.backend_threads",
                                           "backend.*.device", "backend.*.driver"};
    const struct saved_run *new = &comparison->runs[SIDE_NEW];
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (size_t f = 0; f < new->fact_count; f++) {
            const struct fact *fact = &new->facts[f];
            if (fnmatch(patterns[i], fact->key, 0) != 0)
                continue;
            const char *was = saved_fact(&comparison->runs[SIDE_OLD], "%s", fact->key);
            if (*was && strcmp(was, fact->value) != 0) {
                document_add(document, ITEM_WARNING, "The machines differ: %s was %s, and is %s.",
                             fact->key, was, fact->value);
                return;
            }
        }
    }
}

static void add_counts(struct document *document, const struct comparison *comparison)
{
    static const char *const words[CHANGE_COUNT] = {[CHANGE_NO_TIME] = "timed in neither run",
                                                    [CHANGE_NONE] = "within the threshold",
                                                    [CHANGE_UNDECIDED] = "too uncertain to call",
                                                    [CHANGE_UNMATCHED] = "unmatched",
                                                    [CHANGE_FIXED] = "newly timed",
                                                    [CHANGE_FASTER] = "faster",
                                                    [CHANGE_SLOWER] = "slower",
                                                    [CHANGE_BROKEN] = "no longer ok"};
    struct buffer text;
    FILE *stream = buffer_open(&text);
    fprintf(stream, "%zu row%s, at a threshold of %g%%", comparison->pair_count,
            digits_plural(comparison->pair_count), 100 * comparison->threshold);
    for (size_t change = CHANGE_COUNT, said = 0; change--;)
        if (comparison->counts[change])
            fprintf(stream, "%s %zu %s", said++ ? "," : ":", comparison->counts[change],
                    words[change]);
    document_add(document, ITEM_PARAGRAPH, "%s.", buffer_close(&text));
    free(text.text);
}

static const char *verdict(const struct comparison *comparison)
{
    const size_t *counts = comparison->counts;
    const size_t timed = counts[CHANGE_NONE] + counts[CHANGE_UNDECIDED] + counts[CHANGE_FASTER];
    if (counts[CHANGE_SLOWER] || counts[CHANGE_BROKEN])
        return "Regression.";
    if (!timed)
        return "Nothing to compare: no row has a time in both runs.";
    if ((double)counts[CHANGE_UNDECIDED] > MOST_UNDECIDED * (double)timed)
        return counts[CHANGE_FASTER]
                   ? "Faster in some rows. Cannot tell for others: the runs are too noisy."
                   : "Cannot tell: no row clearly changed, but the runs are too noisy to rule it "
                     "out. Try a quieter machine, `launches = 6`, a longer `max_time` or a wider "
                     "--threshold.";
    return counts[CHANGE_FASTER] ? "Faster in some rows, and clearly slower in none."
                                 : "Unchanged.";
}

void compare_print(const struct comparison *comparison, FILE *stream)
{
    struct naming naming = {0};
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct row_pair *pair = &comparison->pairs[i];
        const struct row *row = either_row(pair);
        labels_preview(&naming.labels, row);
        naming.facets |= facet_differences(row, either_row(comparison->pairs)) & FACETS_SPOKEN;
        /* Another seed or input may be all that keeps two rows apart. */
        if (!pair->rows[SIDE_NEW] && comparison->counts[CHANGE_UNMATCHED] == comparison->pair_count)
            naming.facets |= 1 << FACET_DATA;
    }
    struct document document = {0};
    add_tables(&document, comparison, &naming);
    warn_of_machines(&document, comparison);
    add_counts(&document, comparison);
    document_add(&document, ITEM_HEADING, "%s", verdict(comparison));
    terminal_write(stream, &document);
    document_free(&document);
    labels_free(&naming.labels);
}

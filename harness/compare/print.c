#include "compare/steps.h"

#include "base/buffer.h"
#include "report/format/digits.h"
#include "report/format/document.h"
#include "report/keys.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { MOST_LINES_PER_CHANGE = 40 };

static const struct {
    const char *counted, *verdict; /* no verdict for a change of status */
} change_words[CHANGE_COUNT] = {
    [CHANGE_NO_TIME] = {"timed in neither", NULL},
    [CHANGE_NONE] = {"within the threshold", "unchanged"},
    [CHANGE_NOT_SLOWER] = {"not slower", "not slower"},
    [CHANGE_FASTER] = {"faster", "faster"},
    [CHANGE_UNDECIDED] = {"too uncertain to call", "cannot tell"},
    [CHANGE_SLOWER] = {"slower", "slower"},
    [CHANGE_UNMATCHED] = {"unmatched", NULL},
    [CHANGE_FIXED] = {"newly timed", NULL},
    [CHANGE_BROKEN] = {"no longer ok", NULL},
};

static const struct row *either_row(const struct row_pair *pair)
{
    return pair->rows[pair->rows[SIDE_NEW] ? SIDE_NEW : SIDE_OLD];
}

/* What must be printed to tell the rows apart. */
struct row_names {
    unsigned facets;
    struct dictionary variants; /* each is counted once for every set of parameters that it has */
};

static struct row_names choose_names(const struct comparison *comparison)
{
    struct row_names names = {0};
    struct dictionary cases = {0}, settings = {0};
    /* Another seed or input may be all that keeps two rows from matching. */
    const unsigned facets = comparison->counts[CHANGE_UNMATCHED] ? FACETS_ALL : FACETS_SPOKEN;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct row *row = either_row(&comparison->pairs[i]);
        const size_t known_cases = cases.count, known_settings = settings.count;
        if (dictionary_take(&cases, facet_describe(row, facets)) == known_cases)
            names.facets |= facet_differences(row, either_row(comparison->pairs)) & facets;
        if (dictionary_take(&settings, alloc_format("%s\n%s\n%s", row->backend, row->variant,
                                                    row->requested_params)) == known_settings)
            dictionary_take(&names.variants, facet_backend(row));
    }
    dictionary_free(&cases);
    dictionary_free(&settings);
    return names;
}

static struct table *start_table(struct document *document, const struct row_names *names,
                                 const char *caption)
{
    struct table *table = &document_add(document, ITEM_TABLE, "%s", caption)->table;
    if (names->facets)
        table_add_column(table, ALIGN_LEFT, "Case");
    table_add_column(table, ALIGN_LEFT, "Size");
    table_add_column(table, ALIGN_LEFT, "Backend");
    return table;
}

static void add_names(struct table *table, const struct row_names *names, const struct row *row)
{
    char *words = facet_describe(row, names->facets), *variant = facet_backend(row);
    if (names->facets)
        table_add(table, "%s", words);
    table_add(table, "%s", digits_size(row->n).text);
    const size_t *uses = names->variants.uses;
    const bool has_several = uses && uses[dictionary_find(&names->variants, variant)] > 1;
    table_add(table, "%s%s%s", variant, has_several ? " " : "",
              has_several ? row->requested_params : "");
    free(variant);
    free(words);
}

static void add_times(struct table *table, const struct row_pair *pair)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        table_add(table, "%s", digits_of(pair->rows[side]->median_us).text)->marks =
            (pair->rows[side]->status == STATUS_INEXACT ? MARK_INEXACT : 0) |
            (row_has_flag(pair->rows[side], "throttled") ? MARK_THROTTLED : 0);
    table_add(table, "%s", digits_of(pair->ratio).text);
    table_add(table, "%s", digits_range(pair->interval.low, pair->interval.high).text);
    table_add(table, "%s", change_words[pair->change].verdict)->bold =
        pair->change == CHANGE_FASTER || pair->change == CHANGE_SLOWER;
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

/* The largest change last, and otherwise in the plan's order. */
static int by_size_of_change(const void *a, const void *b)
{
    const struct row_pair *left = *(struct row_pair *const *)a,
                          *right = *(struct row_pair *const *)b;
    const double sign = left->change == CHANGE_FASTER ? -1 : 1;
    const double first = fmax(sign * left->ratio, -1e9), second = fmax(sign * right->ratio, -1e9);
    return first != second ? (first > second) - (first < second) : (left > right) - (left < right);
}

static void add_lines(struct table *table, const struct comparison *comparison,
                      const struct row_names *names, enum change change)
{
    const struct row_pair **pairs = alloc_zeroed(comparison->counts[change], sizeof(void *));
    size_t count = 0, first = 0;
    for (size_t i = 0; i < comparison->pair_count; i++)
        if (comparison->pairs[i].change == change)
            pairs[count++] = &comparison->pairs[i];
    if (count > MOST_LINES_PER_CHANGE) {
        qsort(pairs, count, sizeof(void *), by_size_of_change);
        first = count - MOST_LINES_PER_CHANGE;
        table->note = "Only the 40 largest changes of each kind are listed.";
    }
    for (size_t i = first; i < count; i++) {
        add_names(table, names, either_row(pairs[i]));
        (change_words[change].verdict ? add_times : add_status_change)(table, pairs[i]);
    }
    free(pairs);
}

static void add_tables(struct document *document, const struct comparison *comparison)
{
    static const char *const headings[] = {"Old µs", "New µs", "Ratio", "Interval"};
    struct row_names names = choose_names(comparison);
    struct table *times = NULL, *statuses = NULL;
    for (enum change change = CHANGE_NONE; change < CHANGE_COUNT; change++) {
        const size_t count = comparison->counts[change];
        if (!count || (change <= CHANGE_NOT_SLOWER && count > MOST_LINES_PER_CHANGE))
            continue;
        if (change_words[change].verdict && !times) {
            times = start_table(document, &names,
                                comparison->is_interleaved
                                    ? "The new time over the old, from the same rounds."
                                    : "The new time over the old. The verdict also allows for "
                                      "drift and noise between the runs.");
            for (size_t i = 0; i < COUNT_OF(headings); i++)
                table_add_column(times, ALIGN_RIGHT, "%s", headings[i]);
            table_add_column(times, ALIGN_LEFT, "Verdict");
        } else if (!change_words[change].verdict && !statuses) {
            statuses =
                start_table(document, &names, "Rows that are unmatched, or have a new status.");
            table_add_column(statuses, ALIGN_PROSE, "Change");
        }
        add_lines(change_words[change].verdict ? times : statuses, comparison, &names, change);
    }
    dictionary_free(&names.variants);
}

static void warn_of_machines(struct document *document, const struct comparison *comparison)
{
    static const char *const patterns[] = {"host.cpu", "host.threads", "backend.*.device",
                                           "backend.*.driver"};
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
    struct buffer text;
    FILE *stream = buffer_open(&text);
    fprintf(stream, "%zu row%s, at a threshold of %g%%", comparison->pair_count,
            digits_plural(comparison->pair_count), 100 * comparison->threshold);
    for (size_t change = CHANGE_COUNT, said = 0; change--;)
        if (comparison->counts[change])
            fprintf(stream, "%s %zu %s", said++ ? "," : ":", comparison->counts[change],
                    change_words[change].counted);
    document_add(document, ITEM_PARAGRAPH, "%s.", buffer_close(&text));
    free(text.text);
}

static bool undecided_row_has(const struct comparison *comparison, const char *flag)
{
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct row_pair *pair = &comparison->pairs[i];
        if (pair->change == CHANGE_UNDECIDED &&
            (row_has_flag(pair->rows[SIDE_OLD], flag) || row_has_flag(pair->rows[SIDE_NEW], flag)))
            return true;
    }
    return false;
}

/* Why it cannot tell, and what would help. */
static const char *advice(const struct comparison *comparison)
{
    if (comparison->counts[CHANGE_UNMATCHED])
        return "some rows are in only one run. Run both builds from the same experiment file.";
    if (undecided_row_has(comparison, "sequential") && comparison->is_interleaved)
        return "the builds could not take turns. Both must fit in memory, on a device that two "
               "processes can share.";
    if (comparison->is_interleaved)
        return "some rows are too close to the threshold, or too noisy. Use an idle machine, a "
               "wider --threshold, or more launches, such as --set launches=200.";
    if (undecided_row_has(comparison, "few_rounds"))
        return "some rows have too few samples. Run them again with `samples` unset, or 10 or "
               "more.";
    if (fabs(log(comparison->control_ratio)) > log(1 + comparison->threshold))
        return "the machine changed speed between the runs. `harness compare --run FILE.ini OLD "
               "NEW` interleaves the builds, so that this cancels out.";
    return "separate runs differ this much by chance. `harness compare --run FILE.ini OLD NEW` "
           "interleaves the builds, and can tell smaller changes.";
}

static void add_outcome(struct document *document, const struct comparison *comparison)
{
    const enum compare_outcome outcome = compare_outcome(comparison);
    const size_t *counts = comparison->counts;
    if (outcome == COMPARE_UNDECIDED)
        document_add(document, ITEM_ANSWER, "Cannot tell: %s", advice(comparison));
    else
        document_add(document, ITEM_ANSWER, "%s",
                     outcome == COMPARE_REGRESSION ? "Regression."
                     : outcome == COMPARE_NOTHING ? "Nothing to compare: no row has a time in both."
                     : counts[CHANGE_FASTER]      ? "Faster in some rows, and slower in none."
                     : counts[CHANGE_NOT_SLOWER] + counts[CHANGE_UNDECIDED] + counts[CHANGE_FIXED]
                         ? "No regression."
                         : "Unchanged.");
}

void compare_print(const struct comparison *comparison, FILE *stream)
{
    struct document document = {0};
    add_tables(&document, comparison);
    warn_of_machines(&document, comparison);
    if (fabs(log(comparison->control_ratio)) > log(1 + comparison->threshold))
        document_add(&document, ITEM_WARNING,
                     "Backends whose build did not change took %s times as long%s.",
                     digits_of(comparison->control_ratio).text,
                     fabs(log2(comparison->control_ratio)) > 0.999 ? ", or changed by more" : "");
    add_counts(&document, comparison);
    add_outcome(&document, comparison);
    terminal_write(stream, &document);
    document_free(&document);
}

/* What a full report holds, in what order, and under which file names. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "report/format/digits.h"
#include "report/plot/plot.h"

#include <stdlib.h>
#include <string.h>

/* `sweeps` are NULL for what is about a whole section. A sweep's name does not depend on what else
 * was run, so a paper's \input lines survive a wider experiment. */
static void name(struct document *document, struct item *item, const struct section *section,
                 const struct grid *sweeps, size_t count, const char *ending)
{
    if (!item)
        return;
    char *what = sweeps ? facet_describe(sweeps->example, facet_notable(sweeps->example) &
                                                              ~metric_varying(sweeps, count))
                        : NULL;
    const bool repeats = sweeps && strcmp(section->name, sweeps->example->primitive) == 0;
    char *stem = alloc_format("%.32s %s", repeats ? "" : section->name, what ? what : "");
    document_name(document, item, stem, ending);
    free(stem);
    free(what);
}

static void add_sweep(struct document *document, const struct grid *sweep)
{
    document_add(document, ITEM_SUBHEADING, "%s", sweep->title);
    const size_t parts = (sweep->variant_count + PLOT_MOST_LINES - 1) / PLOT_MOST_LINES;
    for (size_t part = 0; part < parts; part++)
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            name(document,
                 plot_lines(document, sweep, metric, sweep->variant_count * part / parts,
                            sweep->variant_count * (part + 1) / parts),
                 sweep->section, sweep, 1, metric_words[metric].file_ending);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        name(document, content_grid(document, sweep, metric), sweep->section, sweep, 1,
             metric_words[metric].file_ending);
}

/* How many sweeps from here on have one size, and can share an axis. */
static size_t cluster_length(const struct grid *sweeps, size_t left)
{
    size_t count = 1, lines = sweeps->variant_count + 1;
    for (; count < left; count++) {
        const struct grid *next = &sweeps[count];
        lines += next->variant_count + 1;
        if (next->size_count != 1 || *next->sizes != *sweeps->sizes || lines > PLOT_MOST_BARS ||
            facet_differences(next->example, sweeps->example) & 1 << FACET_PRIMITIVE)
            break;
    }
    return count;
}

static void add_cluster(struct document *document, const struct grid *sweeps, size_t count)
{
    const struct section *section = sweeps->section;
    char *title = plot_title(sweeps, count);
    document_add(document, ITEM_SUBHEADING, "%s, %s elements", title,
                 digits_size(*sweeps->sizes).text);
    free(title);
    for (size_t first = 0; first < sweeps->variant_count; first += PLOT_MOST_BARS)
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            name(document, plot_bars(document, sweeps, count, metric, first), section, sweeps,
                 count, metric_words[metric].file_ending);
    name(document, content_listing(document, sweeps, count), section, sweeps, count, "results");
}

static void add_section(struct document *document, const struct report *data,
                        const struct section *section)
{
    if (section->only_run && data->joined.run_count > 1)
        document_add(document, ITEM_HEADING, "%s [%s]", section->name, section->only_run->label);
    else
        document_add(document, ITEM_HEADING, "%s", section->name);
    const size_t before = document->item_count;
    name(document, content_overview(document, section, SIZE_MAX), section, NULL, 0, "overview");
    name(document, content_best_params(document, section), section, NULL, 0, "parameters");
    name(document, content_crossovers(document, section), section, NULL, 0, "crossovers");
    for (size_t i = 0, count; i < section->sweep_count; i += count) {
        const struct grid *sweep = &section->sweeps[i];
        count = sweep->size_count == 1 ? cluster_length(sweep, section->sweep_count - i) : 1;
        if (sweep->size_count == 1)
            add_cluster(document, sweep, count);
        else if (sweep->size_count)
            add_sweep(document, sweep);
    }
    if (document->item_count == before)
        document_add(document, ITEM_PARAGRAPH, "None of its rows could be run.");
}

static void add_setups(struct document *document, const struct joined *joined)
{
    document_add(document, ITEM_HEADING, "Set-up");
    for (size_t i = 0; i < joined->run_count; i++) {
        if (joined->run_count > 1)
            document_add(document, ITEM_SUBHEADING, "%s", joined->runs[i].label);
        document_name(document, content_setup(document, &joined->runs[i]), "setup", "");
    }
}

static void add_facts(struct document *document, const struct joined_run *run, bool labelled)
{
    if (!run->whole.fact_count)
        return;
    document_add(document, ITEM_HEADING, "Environment%s%s", labelled ? " of " : "",
                 labelled ? run->label : "");
    struct table *table =
        &document_add(document, ITEM_TABLE, "As saved in environment.csv.")->table;
    table_add_column(table, ALIGN_LEFT, "Key");
    table_add_column(table, ALIGN_PROSE, "Value");
    for (size_t i = 0; i < run->whole.fact_count; i++) {
        table_add(table, "%s", run->whole.facts[i].key);
        table_add(table, "%s", run->whole.facts[i].value);
    }
}

void content_page(struct document *document, const struct report *data)
{
    const struct joined *joined = &data->joined;
    const char *experiment = saved_fact(&joined->runs->whole, "experiment");
    for (size_t i = 1; i < joined->run_count; i++)
        if (strcmp(saved_fact(&joined->runs[i].whole, "experiment"), experiment) != 0)
            experiment = "";
    document->title = alloc_format("Results%s%s", *experiment ? " of " : "", experiment);
    content_row_counts(document, data);
    content_missing(document, data, SIZE_MAX);
    struct item *problems = content_problems(document, data, SIZE_MAX);
    if (problems)
        document_name(document, problems, "problems", "");
    add_setups(document, joined);
    for (size_t i = 0; i < data->section_count; i++)
        add_section(document, data, &data->sections[i]);
    for (size_t i = 0; i < joined->run_count; i++)
        add_facts(document, &joined->runs[i], joined->run_count > 1);
}

#include "report/metric.h"

#include "base/buffer.h"
#include "report/format/digits.h"

#include <math.h>

const struct metric_words metric_words[METRIC_COUNT] = {
    [METRIC_THROUGHPUT] = {"throughput", "Throughput (GB/s)"},
    [METRIC_TIME] = {"time", "Median time (µs)"},
    [METRIC_SPEEDUP] = {"speedup", "Speed-up (×)"},
};

static struct estimate estimate_of(enum metric metric, const struct row *row)
{
    if (metric == METRIC_TIME)
        return (struct estimate){row->median_us, row->ci_low_us, row->ci_high_us};
    if (metric == METRIC_SPEEDUP)
        return (struct estimate){row->speedup, row->speedup_low, row->speedup_high};
    const double work = row->gb_per_s * row->median_us;
    return (struct estimate){row->gb_per_s, work / row->ci_high_us, work / row->ci_low_us};
}

static bool is_showable(double value)
{
    return value > 1e-12 && value < 1e15;
}

struct estimate metric_of(enum metric metric, const struct row *row)
{
    const struct estimate none = {NAN, NAN, NAN};
    const struct estimate raw = row && row_is_timed(row) ? estimate_of(metric, row) : none;
    if (!is_showable(raw.value))
        return none;
    return (struct estimate){raw.value, is_showable(raw.low) ? raw.low : NAN,
                             is_showable(raw.high) ? raw.high : NAN};
}

unsigned metric_marks(const struct row *row)
{
    return (row->status == STATUS_INEXACT ? MARK_INEXACT : 0) |
           (row_has_flag(row, "noisy") ? MARK_NOISY : 0) |
           (row_has_flag(row, "throttled") ? MARK_THROTTLED : 0);
}

struct cell *metric_add_cell(struct table *table, enum metric metric, const struct row *row)
{
    if (row && !status_has_time(row->status))
        return table_add(table, "%s", status_names[row->status]);
    const double value = metric_of(metric, row).value;
    struct cell *cell = table_add(table, "%s", digits_of(value).text);
    if (row && !isnan(value))
        cell->marks = metric_marks(row);
    return cell;
}

unsigned metric_varying(const struct grid *sweeps, size_t count)
{
    unsigned facets = 0;
    for (size_t i = 1; i < count; i++)
        facets |= facet_differences(sweeps[i].example, sweeps->example);
    return facets & sweeps->section->varying;
}

char *metric_caption(enum metric metric, const struct grid *sweeps, size_t count)
{
    const struct section *section = sweeps->section;
    struct buffer text;
    FILE *stream = buffer_open(&text);
    if (metric == METRIC_SPEEDUP)
        fprintf(stream, "Speed-up over %s", section->baseline ? section->baseline : "the baseline");
    else
        fputs(metric_words[metric].axis, stream);
    const unsigned common = (FACETS_SPOKEN | section->varying) & ~metric_varying(sweeps, count);
    char *what = facet_describe(sweeps->example, common);
    fprintf(stream, "%s%s", *what ? ": " : "", what);
    free(what);
    if (sweeps->size_count == 1)
        fprintf(stream, ", %s elements", digits_size(*sweeps->sizes).text);
    fputc('.', stream);
    bool mixed = false;
    for (size_t i = 0; i < count; i++)
        mixed |= sweeps[i].mixes_clocks;
    if (mixed)
        fputs(metric == METRIC_SPEEDUP
                  ? " Between a device's clock and the host's, whole calls are compared."
                  : " A device's clock leaves out the launch, and the host's does not.",
              stream);
    return buffer_close(&text);
}

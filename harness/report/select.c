#include "report/select.h"

#include "base/buffer.h"
#include "input/literal.h"
#include "report/metric.h"
#include "report/speedup.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { MOST_VALUES_LISTED = 12 };

/* Takes the dictionary. The caller frees the text. */
static char *list_words(struct dictionary *words)
{
    struct buffer text;
    FILE *stream = buffer_open(&text);
    for (size_t i = 0; i < words->count && i < MOST_VALUES_LISTED; i++)
        fprintf(stream, "%s%.60s", i ? ", " : "", words->words[i]);
    fputs(words->count > MOST_VALUES_LISTED ? ", ..." : words->count ? "" : "none", stream);
    dictionary_free(words);
    return buffer_close(&text);
}

bool select_require_key(const struct row_list *rows, const char *option, const char *name,
                        struct error *error)
{
    const struct row_key key = row_key_named(name);
    struct label storage;
    for (size_t i = 0; i < rows->count; i++)
        if (*row_key_value(&key, rows->items[i], &storage))
            return true;
    struct dictionary params = {0};
    for (size_t i = 0; i < rows->count; i++)
        for (const char *at = rows->items[i]->requested_params; *at; at += *at == ';') {
            dictionary_take(&params, alloc_format("%s.%.*s", rows->items[i]->backend,
                                                  (int)strcspn(at, "=;"), at));
            at = strchrnul(at, ';');
        }
    char *list = list_words(&params);
    error_set(error,
              "%s: no row has a value for `%s`. A key is `size`, a column of results.csv, `outer`, "
              "`length`, `inner`, or one of these parameters: %s",
              option, name, list);
    free(list);
    return false;
}

/* An entry is BACKEND or BACKEND:VARIANT, and either may be a glob. */
static bool is_entry(const struct row *row, const char *entry)
{
    char *name = alloc_format(strchr(entry, ':') ? "%s:%s" : "%s", row->backend, row->variant);
    const bool same = !strcasecmp(entry, name) || !fnmatch(entry, name, FNM_CASEFOLD);
    free(name);
    return same;
}

static bool has_value(const struct row_key *key, const struct row *row, const char *wanted)
{
    struct label storage;
    const char *value = row_key_value(key, row, &storage);
    if (key->column && strcmp(key->column->name, "backend") == 0)
        return is_entry(row, wanted);
    if (strcasecmp(value, wanted) == 0 || fnmatch(wanted, value, FNM_CASEFOLD) == 0)
        return true;
    harness_value number;
    struct error not_a_number;
    if (!literal_value(wanted, HARNESS_F64, &number, &not_a_number))
        return false;
    /* A size is rounded down to whole segments. */
    const struct row_key segments = row_key_named("segment_length");
    const double step =
        key->column && !strcmp(key->column->name, "n") ? row_key_number(&segments, row) : NAN;
    return row_key_number(key, row) == (step >= 1 ? floor(number.f64 / step) * step : number.f64);
}

/* The whole text is tried first, since a value such as integers(0, 16) holds a comma. */
static bool has_any_value(const struct row_key *key, const struct row *row, const char *values)
{
    char *list = alloc_format("%s", values), *rest;
    bool found = has_value(key, row, literal_trim(list));
    for (char *one = strtok_r(list, ",", &rest); one && !found; one = strtok_r(NULL, ",", &rest))
        found = has_value(key, row, literal_trim(one));
    free(list);
    return found;
}

static bool filter(struct row_list *rows, const char *name, const char *values, struct error *error)
{
    const struct row_key key = row_key_named(name);
    struct dictionary seen = {0};
    size_t kept = 0, matched = 0;
    for (size_t i = 0; i < rows->count; i++) {
        struct label storage;
        const char *value = row_key_value(&key, rows->items[i], &storage);
        const bool matches = has_any_value(&key, rows->items[i], values);
        if (*value)
            dictionary_add(&seen, value);
        matched += matches;
        /* A backend without the parameter stays, to be compared with. */
        if (matches || (key.kind == ROW_KEY_PARAM && !*value))
            rows->items[kept++] = rows->items[i];
    }
    rows->count = kept;
    char *list = list_words(&seen);
    error_set(error, "--where: no row is left with %s=%s; they have %s", name, values, list);
    free(list);
    return matched;
}

bool select_where(struct row_list *rows, const char *condition, struct error *error)
{
    const char *equals = strchr(condition, '=');
    if (!equals)
        return error_set(error, "--where takes KEY=VALUE, such as type=f32, not `%s`", condition);
    char *text = alloc_format("%.*s", (int)(equals - condition), condition);
    const char *name = literal_trim(text);
    const bool fine =
        select_require_key(rows, "--where", name, error) && filter(rows, name, equals + 1, error);
    free(text);
    return fine;
}

static void set_speedup(struct row *row, const struct row *baseline, struct dictionary *texts)
{
    if (baseline && speedup_is_baseline_of(baseline, row))
        return;
    row->speedup = row->speedup_low = row->speedup_high = row->baseline_row = NAN;
    if (!baseline || !row_is_timed(row))
        return;
    const bool by_calls = speedup_needs_calls(row, baseline);
    /* No interval of call times is saved. */
    const struct estimate speedup =
        row->row == baseline->row ? (struct estimate){1, 1, 1}
        : by_calls                ? (struct estimate){baseline->call_us / row->call_us, NAN, NAN}
                   : estimate_divide(metric_of(METRIC_TIME, baseline), metric_of(METRIC_TIME, row));
    row->speedup = speedup.value;
    row->speedup_low = speedup.low;
    row->speedup_high = speedup.high;
    row->speedup_basis = by_calls ? timing_names[TIMING_CALL] : row->timing;
    row->baseline_row = baseline->row;
    row->baseline =
        dictionary_adopt(texts, alloc_format("%s:%s", baseline->backend, baseline->variant));
}

/* Returns how many cases have a baseline. The rows of a case lie together. */
static size_t set_speedups(struct saved_run *run, const char *entries)
{
    const struct row_key key = row_key_named("backend");
    size_t found = 0;
    for (struct row *first = run->rows, *end; first && first < run->rows + run->row_count;
         first = end) {
        const struct row *best = NULL;
        for (end = first; end < run->rows + run->row_count && case_is_same(end, first); end++)
            if (row_is_timed(end) && has_any_value(&key, end, entries) &&
                (!best || speedup_between(end, best) > 1))
                best = end;
        for (struct row *row = first; row < end; row++)
            set_speedup(row, best, &run->texts);
        found += best != NULL;
    }
    return found;
}

bool select_baseline(struct joined *joined, const char *entry, struct error *error)
{
    const bool is_list = strncasecmp(entry, "best(", 5) == 0;
    char *entries = is_list ? alloc_format("%.*s", (int)strcspn(entry + 5, ")"), entry + 5)
                            : alloc_format("%s", entry);
    size_t found = 0;
    for (size_t i = 0; i < joined->run_count; i++)
        found += set_speedups(&joined->runs[i].whole, entries);
    free(entries);
    return found || error_set(error, "--baseline: no row of `%s` has a time", entry);
}

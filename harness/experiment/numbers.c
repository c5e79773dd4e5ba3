#include "experiment/numbers.h"

#include "base/alloc.h"
#include "input/grouping.h"
#include "input/literal.h"

#include <stdlib.h>
#include <string.h>

static void add_range(struct numbers *numbers, struct number_range range)
{
    numbers->ranges = alloc_grow(numbers->ranges, numbers->range_count, sizeof *numbers->ranges);
    numbers->ranges[numbers->range_count++] = range;
    numbers->written += range.count;
}

void numbers_add_value(struct numbers *numbers, int64_t value)
{
    add_range(numbers, (struct number_range){.first = value, .count = 1});
}

/* Cuts "x4" or "step 1000" off the end of `bound`. */
static bool take_stride(char *bound, struct number_range *range, struct error *error)
{
    static const char *const words[] = {"step", "x", "\u00d7"};
    *range = (struct number_range){.factor = 2};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        char *word = strcasestr(bound, words[i]);
        if (!word)
            continue;
        whole_number stride;
        if (!literal_whole(literal_trim(word + strlen(words[i])), i ? 2 : 1, INT64_MAX, &stride,
                           error))
            return error_prefix(error, "after `%s`: ", words[i]);
        *range = i ? (struct number_range){.factor = (int64_t)stride}
                   : (struct number_range){.factor = 1, .step = (int64_t)stride};
        *word = '\0';
        break;
    }
    return true;
}

static bool parse_range(char *text, int64_t least, int64_t most, struct number_range *range,
                        whole_number *count, struct error *error)
{
    char *dots = strstr(text, ".."), *bound = dots + strspn(dots, ".");
    *dots = '\0';
    whole_number first, last;
    if (!take_stride(bound, range, error) ||
        !literal_whole(literal_trim(text), least, most, &first, error) ||
        !literal_whole(literal_trim(bound), least, most, &last, error))
        return false;
    if (first > last)
        return error_set(error, "a range must run from the smaller number to the larger");
    if (!range->step && first <= 0)
        return error_set(error, "a range multiplies, so it cannot start at %s; add `step 1`",
                         literal_whole_text(first).text);
    range->first = (int64_t)first;
    *count = range->step ? (last - first) / range->step + 1 : 0;
    for (; !range->step && first <= last; first *= range->factor)
        ++*count;
    return true;
}

bool numbers_add(struct numbers *numbers, const char *item, int64_t least, int64_t most,
                 struct error *error)
{
    struct number_range range = {.count = 1};
    whole_number count = 1, value;
    if (strstr(item, "..")) {
        char *copy = alloc_format("%s", item);
        const bool parsed = parse_range(copy, least, most, &range, &count, error);
        free(copy);
        if (!parsed)
            return error_prefix(error, "in `%s`: ", excerpt_of(item).text);
    } else if (literal_whole(item, least, most, &value, error)) {
        range.first = (int64_t)value;
    } else {
        return false;
    }
    if (numbers->written + count > PLAN_MAX_ROWS)
        return error_set(error,
                         "this list has at least %.0f values, and the limit is 1,000,000 rows per "
                         "run",
                         (double)(numbers->written + count));
    range.count = (uint64_t)count;
    add_range(numbers, range);
    return true;
}

/* `run` is digits and commas. */
static bool check_run(struct span run, int64_t most, struct error *error)
{
    const struct label shown = span_excerpt(run);
    char joined[sizeof shown.text] = "", spaced[2 * sizeof shown.text] = "";
    for (size_t i = 0, j = 0, s = 0; shown.text[i]; i++) {
        spaced[s++] = shown.text[i];
        if (shown.text[i] == ',')
            spaced[s++] = ' ';
        else
            joined[j++] = shown.text[i];
    }
    /* A leading zero after the comma rules out a list. */
    for (const char *at = run.begin; at + 2 < run.end; at++)
        if (at[0] == ',' && at[1] == '0' && is_digit(at[2]))
            return error_set(error,
                             "`%s` has a thousands separator, but commas separate the values of a "
                             "list; write `%s`",
                             shown.text, joined);
    return !grouping_is_thousands(run, ',') || strtod(joined, NULL) > (double)most ||
           error_set(error, "`%s` is ambiguous: write `%s` for one number, or `%s` for a list",
                     shown.text, joined, spaced);
}

bool numbers_check_commas(const char *text, int64_t most, bool is_shape, struct error *error)
{
    for (const char *at = text; *(at += strcspn(at, "0123456789("));) {
        if (*at == '(') {
            at = strchrnul(at, ')');
            continue;
        }
        struct span run = {at, at + strspn(at, "0123456789,")};
        const bool is_exponent = at > text && strchr(is_shape ? "^*eE_" : "^*eExX_", at[-1]);
        at = run.end;
        while (run.end[-1] == ',')
            run.end--;
        if (!is_exponent && !check_run(run, most, error))
            return false;
    }
    return true;
}

static int by_value_then_address(const void *a, const void *b)
{
    const int64_t *left = *(int64_t *const *)a, *right = *(int64_t *const *)b;
    return *left != *right ? (*left > *right) - (*left < *right) : (left > right) - (left < right);
}

static void drop_repeats(struct numbers *numbers)
{
    const size_t count = numbers->count;
    int64_t **sorted = alloc_zeroed(count, sizeof *sorted);
    bool *repeats = alloc_zeroed(count, sizeof *repeats);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &numbers->values[i];
    qsort(sorted, count, sizeof *sorted, by_value_then_address);
    for (size_t i = 1; i < count; i++)
        repeats[sorted[i] - numbers->values] = *sorted[i] == *sorted[i - 1];
    numbers->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!repeats[i])
            numbers->values[numbers->count++] = numbers->values[i];
    free(sorted);
    free(repeats);
}

void numbers_expand(struct numbers *numbers)
{
    if (numbers->values)
        return;
    int64_t *values = numbers->values = alloc_zeroed(numbers->written, sizeof *values);
    for (size_t r = 0; r < numbers->range_count; r++) {
        const struct number_range *range = &numbers->ranges[r];
        *values++ = range->first;
        for (uint64_t i = 1; i < range->count; i++, values++)
            values[0] = values[-1] * range->factor + range->step;
    }
    numbers->count = numbers->written;
    if (numbers->range_count > 1)
        drop_repeats(numbers);
}

void numbers_free(struct numbers *numbers)
{
    free(numbers->ranges);
    free(numbers->values);
    *numbers = (struct numbers){.count = 0};
}

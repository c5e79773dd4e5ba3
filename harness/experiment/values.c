#include "experiment/keys.h"

#include "base/alloc.h"
#include "input/distribution.h"
#include "input/literal.h"
#include "input/number.h"
#include "input/segments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool value_word(const struct key_info *key, const char *item, struct setting *setting,
                struct error *error)
{
    int index = text_find(item, key->names, key->count, key->stride);
    if (index < 0 && key->aliases)
        index = text_find(item, key->aliases, key->count, key->stride);
    if (index >= 0) {
        numbers_add_value(&setting->numbers, index);
        return true;
    }
    if (strpbrk(item, " \t"))
        return error_set(error, "unknown %s `%s`; %s", key->name, excerpt_of(item).text,
                         key->list ? "a list needs commas" : "it takes one word");
    return list_fail_unknown(key->name, item, key->names, key->count, key->stride, error);
}

bool value_range(const struct key_info *key, const char *item, struct setting *setting,
                 struct error *error)
{
    return numbers_add(&setting->numbers, item, (int64_t)key->least, (int64_t)key->most, error) ||
           error_prefix(error, "%s: ", key->name);
}

bool value_size(const struct key_info *key, const char *item, struct setting *setting,
                struct error *error)
{
    if (strcasecmp(item, "all") != 0)
        return value_range(key, item, setting, error);
    numbers_add_value(&setting->numbers, SIZE_WHOLE_FILE);
    return setting->list.count == 1 || error_set(error, "`size = all` cannot be part of a list");
}

bool value_out_type(const struct key_info *key, const char *item, struct setting *setting,
                    struct error *error)
{
    if (strcasecmp(item, "type") != 0)
        return value_word(key, item, setting, error);
    numbers_add_value(&setting->numbers, OUT_TYPE_SAME);
    return true;
}

bool shape_parse(const char *text, struct shape *shape, struct error *error)
{
    const bool is_tuple = *text == '(' && text[strlen(text) - 1] == ')';
    char *copy = alloc_format("%.*s", (int)strlen(text) - 2 * is_tuple, text + is_tuple),
         *rest = copy;
    for (char *times; (times = strstr(copy, "\u00d7"));)
        times[0] = 'x', times[1] = ' ';
    *shape = (struct shape){.rank = 0};
    bool ok = true;
    while (ok && rest) {
        const char *word = literal_trim(strsep(&rest, is_tuple ? "," : "xX"));
        whole_number dimension;
        if (is_tuple && shape->rank && !rest && !*word)
            break;
        if (shape->rank == SHAPE_MAX_RANK)
            ok = error_set(error, "the limit is %d dimensions", SHAPE_MAX_RANK);
        else if (!*word || strstr(word, ".."))
            ok = error_set(error, "write dimensions with `x` between them, such as 4096x1024");
        else if ((ok = literal_whole(word, 0, JOB_MAX_ELEMENTS, &dimension, error)))
            shape->dimensions[shape->rank++] = (uint64_t)dimension;
    }
    free(copy);
    return (ok && (shape_count(shape, &(uint64_t){0}) ||
                   error_set(error, "it is past the limit of 2^48 elements"))) ||
           error_prefix(error, "shape `%s`: ", excerpt_of(text).text);
}

static int64_t item_number(const struct setting *setting, const char *item)
{
    size_t low = 0, high = setting->list.count; /* items lie in order in the list's storage */
    while (high - low > 1)
        *(setting->list.items[(low + high) / 2].text <= item ? &low : &high) = (low + high) / 2;
    return (int64_t)low;
}

bool value_shape(const struct key_info *key, const char *item, struct setting *setting,
                 struct error *error)
{
    (void)key;
    struct shape shape;
    if (!shape_parse(item, &shape, error))
        return false;
    numbers_add_value(&setting->numbers, item_number(setting, item));
    return shape.rank > 1 || setting->list.count == 1 || *item == '(' ||
           error_set(error,
                     "`%s` in a list of shapes is ambiguous: write dimensions with `x` between "
                     "them, such as 4096x1024, and flat arrays with `size`",
                     excerpt_of(item).text);
}

bool value_segment_length(const struct key_info *key, const char *item, struct setting *setting,
                          struct error *error)
{
    if (!isalpha((unsigned char)*item))
        return value_range(key, item, setting, error);
    numbers_add_value(&setting->numbers, -1 - item_number(setting, item));
    return segments_parse_lengths(item, &(struct segment_lengths){0}, error) ||
           error_prefix(error, "%s: ", key->name);
}

bool value_whole(const struct key_info *key, const char *item, struct setting *setting,
                 struct error *error)
{
    whole_number whole;
    if (!literal_whole(item, key->least, key->most, &whole, error))
        return error_prefix(error, "%s: ", key->name);
    setting->whole = (uint64_t)whole;
    return true;
}

/* Reads the number that `item` starts with. Returns the unit after it, or NULL. */
static const char *take_amount(const char *item, double *amount)
{
    const char *end = item + strspn(item, "0123456789.+-eE");
    const bool parsed = number_parse(HARNESS_F64, (struct span){item, end}, amount) == NUMBER_OK;
    return parsed ? end + strspn(end, " \t") : NULL;
}

bool value_percentage(const struct key_info *key, const char *item, struct setting *setting,
                      struct error *error)
{
    double percent;
    const char *unit = take_amount(item, &percent);
    if (!unit || strcmp(unit, "%") != 0)
        return error_set(error, "%s: `%s` is not a percentage such as 1%% or 0.5%%", key->name,
                         excerpt_of(item).text);
    setting->real = percent / 100;
    return (setting->real > 0 && percent <= 100) ||
           error_set(error, "%s: `%s` is out of range: it must be above 0%% and at most 100%%",
                     key->name, excerpt_of(item).text);
}

bool value_duration(const struct key_info *key, const char *item, struct setting *setting,
                    struct error *error)
{
    static const struct {
        const char *name;
        double microseconds;
    } units[] = {{"us", 1},    {"\u00b5s", 1},   {"ms", 1e3},     {"s", 1e6},
                 {"", 1e6},    {"sec", 1e6},     {"second", 1e6}, {"seconds", 1e6},
                 {"min", 6e7}, {"minutes", 6e7}, {"minute", 6e7}, {"h", 3.6e9}};
    double amount;
    const char *unit = take_amount(item, &amount);
    const int index = unit ? text_find(unit, &units[0].name, COUNT_OF(units), sizeof *units) : -1;
    if (index < 0)
        return error_set(error, "%s: `%s` is not a time such as 200ms, 1.5s, 2min or 1h", key->name,
                         excerpt_of(item).text);
    setting->real = amount * units[index].microseconds / 1e6;
    if (setting->key == KEY_WARM_UP && amount == 0)
        return true;
    return (setting->real >= 1e-6 && setting->real <= 100 * 3600) ||
           error_set(error, "%s: `%s` is out of range: it must be from 1us to 100h", key->name,
                     excerpt_of(item).text);
}

bool value_number(const struct key_info *key, const char *item, struct setting *setting,
                  struct error *error)
{
    (void)setting;
    return literal_value(item, HARNESS_F64, &(harness_value){.u64 = 0}, error) ||
           error_prefix(error, "%s: ", key->name);
}

bool value_distribution(const struct key_info *key, const char *item, struct setting *setting,
                        struct error *error)
{
    (void)setting;
    struct distribution distribution;
    return distribution_parse(&distribution, item, error) || error_prefix(error, "%s: ", key->name);
}

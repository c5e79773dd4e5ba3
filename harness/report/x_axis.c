/* Which keys change together with a grid's x key. */
#include "report/grid.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Along any of the keys on the left, those on the right may change too, and are tried in order. */
static const struct {
    const char *along[9], *dependents[X_MOST_DEPENDENTS];
} rules[] = {
    {{"size", "n", "shape", "outer", "length", "inner", "segments", "segment_length"},
     {"shape", "n", "axis"}},
    {{"op", "type"}, {"init", "out_type"}},
};

struct row x_axis_remove(const struct x_axis *axis, const struct row *row)
{
    struct row rest = *row;
    if (axis->key.kind == ROW_KEY_COLUMN)
        row_key_clear(&axis->key, &rest, NULL);
    for (size_t i = 0; i < axis->dependent_count; i++)
        row_key_clear(&axis->dependents[i], &rest, NULL);
    return rest;
}

/* How many cases can be told apart by x and by what x_axis_remove leaves. */
static size_t count_cases(const struct x_axis *axis, const struct row_list *rows)
{
    struct dictionary cases = {0};
    for (size_t i = 0; i < rows->count; i++) {
        struct label storage;
        const struct row rest = x_axis_remove(axis, rows->items[i]);
        char *words = case_describe(&rest, CASE_ALL);
        dictionary_take(&cases, alloc_format("%s\n%s", words,
                                             row_key_value(&axis->key, rows->items[i], &storage)));
        free(words);
    }
    const size_t count = cases.count;
    dictionary_free(&cases);
    return count;
}

static bool varies(const struct row_key *key, const struct row_list *rows)
{
    struct label first, other;
    for (size_t i = 1; i < rows->count; i++)
        if (strcmp(row_key_value(key, rows->items[0], &first),
                   row_key_value(key, rows->items[i], &other)) != 0)
            return true;
    return false;
}

/* The key is a dependent if it varies, and leaving it out merges no cases. */
static void try_dependent(struct x_axis *axis, const char *name, const struct row_list *rows)
{
    const struct row_key key = row_key_named(name);
    if (!key.column || key.column == axis->key.column || !varies(&key, rows))
        return;
    struct x_axis wider = *axis;
    wider.dependents[wider.dependent_count++] = key;
    if (count_cases(&wider, rows) == count_cases(axis, rows))
        *axis = wider;
}

struct x_axis x_axis_over(const char *name, const struct row_list *rows)
{
    struct x_axis axis = {.key = {ROW_KEY_CASE, "case", NULL}};
    if (!name)
        return axis;
    axis.key = row_key_named(name);
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++)
        for (const char *const *along = rules[rule].along; *along; along++)
            for (size_t i = 0; !strcasecmp(*along, name) && rules[rule].dependents[i]; i++)
                try_dependent(&axis, rules[rule].dependents[i], rows);
    return axis;
}

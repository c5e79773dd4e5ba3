#include "report/keys.h"

#include "base/buffer.h"
#include "report/format/digits.h"

#include <math.h>
#include <string.h>

static const char *const dimensions[] = {"outer", "length", "inner"};

static int dimension_of(const char *name)
{
    return text_find(name, dimensions, COUNT_OF(dimensions), sizeof *dimensions);
}

struct row_key row_key_named(const char *name)
{
    const struct schema *schema = &joined_row_schema;
    const char *column = !strcasecmp(name, "size")      ? "n"
                         : !strcasecmp(name, "section") ? "experiment"
                                                        : name;
    const int index =
        text_find(column, &schema->columns->name, schema->column_count, sizeof *schema->columns);
    if (index >= 0)
        return (struct row_key){ROW_KEY_COLUMN, name, &schema->columns[index]};
    return (struct row_key){dimension_of(name) >= 0 ? ROW_KEY_DIMENSION : ROW_KEY_PARAM, name,
                            NULL};
}

const char *row_key_short_name(const struct row_key *key)
{
    const char *dot = strrchr(key->name, '.');
    return dot ? dot + 1 : key->name;
}

/* Where "PARAM=VALUE" starts in the row's requested parameters, or NULL. */
static const char *find_param(const struct row_key *key, const struct row *row)
{
    const char *name = row_key_short_name(key);
    const size_t length = strlen(name), prefix = (size_t)(name - key->name);
    if (prefix && (strlen(row->backend) + 1 != prefix ||
                   strncasecmp(row->backend, key->name, prefix - 1) != 0))
        return NULL;
    for (const char *at = row->requested_params; *at; at += *at == ';') {
        if (strncasecmp(at, name, length) == 0 && at[length] == '=')
            return at;
        at = strchrnul(at, ';');
    }
    return NULL;
}

static const char *count_text(double count, struct label *storage)
{
    snprintf(storage->text, sizeof storage->text, "%.15g", count);
    return isnan(count) ? "" : storage->text;
}

static const char *column_value(const struct column *column, const struct row *row,
                                struct label *storage)
{
    const void *cell = (const char *)row + column->offset;
    if (column->kind == COLUMN_STATUS)
        return status_names[row->status];
    if (column->kind == COLUMN_COUNT || column->kind == COLUMN_REAL)
        return count_text(*(const double *)cell, storage);
    return *(const char *const *)cell ? *(const char *const *)cell : "";
}

/* The product of the extents before the axis, along it, or after it. */
static double dimension_value(int dimension, const struct row *row)
{
    const struct row_key shape = row_key_named("shape"), axis = row_key_named("axis");
    struct label storage;
    const char *rest = shape.column ? column_value(shape.column, row, &storage) : "";
    const double along = axis.column ? row_key_number(&axis, row) : NAN;
    double product = *rest && !isnan(along) ? 1 : NAN;
    for (int i = 0; *rest; i++) {
        if (dimension == (i >= along) + (i > along))
            product *= (double)strtoull(rest, NULL, 10);
        rest = strchrnul(rest, 'x');
        rest += *rest == 'x';
    }
    return product;
}

const char *row_key_value(const struct row_key *key, const struct row *row, struct label *storage)
{
    if (key->kind == ROW_KEY_COLUMN)
        return column_value(key->column, row, storage);
    if (key->kind == ROW_KEY_DIMENSION)
        return count_text(dimension_value(dimension_of(key->name), row), storage);
    const char *param = key->kind == ROW_KEY_PARAM ? find_param(key, row) : NULL;
    const char *value = param ? strchr(param, '=') + 1 : "";
    snprintf(storage->text, sizeof storage->text, "%.*s", (int)strcspn(value, ";"), value);
    return storage->text;
}

double row_key_number(const struct row_key *key, const struct row *row)
{
    struct label storage;
    const char *text = row_key_value(key, row, &storage);
    char *end;
    const double number = strtod(text, &end);
    /* strtod would read the shape 0x16 as hexadecimal. */
    return end > text && !*end && !strchr(text, 'x') && fabs(number) < 1e20 ? number : NAN;
}

void row_key_clear(const struct row_key *key, struct row *row, struct dictionary *texts)
{
    const char *param = key->kind == ROW_KEY_PARAM ? find_param(key, row) : NULL;
    if (param) {
        const char *end = strchrnul(param, ';'), *all = row->requested_params;
        const int kept = (int)(param - all) - (!*end && param > all);
        row->requested_params =
            dictionary_adopt(texts, alloc_format("%.*s%s", kept, all, end + (*end == ';')));
    } else if (key->column && key->column->kind != COLUMN_STATUS) {
        void *cell = (char *)row + key->column->offset;
        if (key->column->kind == COLUMN_COUNT || key->column->kind == COLUMN_REAL)
            *(double *)cell = NAN;
        else
            *(const char **)cell = "";
    }
}

char *case_describe(const struct row *row, unsigned facets)
{
    char *words = facet_describe(row, facets & FACETS_ALL);
    if (!(facets & CASE_SIZE) || isnan(row->n))
        return words;
    char *whole =
        alloc_format("%s%s%s elements", words, *words ? ", " : "", digits_size(row->n).text);
    free(words);
    return whole;
}

unsigned case_differences(const struct row *a, const struct row *b)
{
    const bool same_size = a->n == b->n || (isnan(a->n) && isnan(b->n));
    return facet_differences(a, b) | (same_size ? 0 : CASE_SIZE);
}

bool case_is_same(const struct row *a, const struct row *b)
{
    if (a->run != b->run || strcmp(a->experiment, b->experiment) != 0)
        return false;
    return isnan(a->case_number) ? !case_differences(a, b) : a->case_number == b->case_number;
}

unsigned case_varying(const struct row *const *rows, size_t count)
{
    enum { DATA = 1 << FACET_DATA };
    struct dictionary cases = {0}, without_data = {0};
    unsigned facets = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t known = cases.count;
        if (dictionary_take(&cases, case_describe(rows[i], CASE_ALL)) < known)
            continue;
        facets |= case_differences(rows[i], rows[0]);
        dictionary_take(&without_data, case_describe(rows[i], CASE_ALL & ~DATA));
    }
    /* `init` changes with the operator and the type, so the data are named only as a last resort.
     */
    facets &= without_data.count < cases.count ? ~0u : ~(unsigned)DATA;
    dictionary_free(&cases);
    dictionary_free(&without_data);
    return facets;
}

/* The keys that --x, --where and --best name, and their values in a saved row. */
#ifndef HARNESS_REPORT_KEYS_H
#define HARNESS_REPORT_KEYS_H

#include "base/text.h"
#include "report/facet.h"

enum row_key_kind {
    ROW_KEY_CASE,      /* the whole case, in words; it has no value of its own */
    ROW_KEY_COLUMN,    /* a column of results.csv */
    ROW_KEY_DIMENSION, /* `outer`, `length` or `inner`, from the columns `shape` and `axis` */
    ROW_KEY_PARAM,     /* NAME.PARAM, or PARAM for that parameter of any backend */
};

struct row_key {
    enum row_key_kind kind;
    const char *name;            /* borrowed */
    const struct column *column; /* of ROW_KEY_COLUMN */
};

/* Any name that is not a column or a dimension is taken for a parameter. */
struct row_key row_key_named(const char *name);

/* "" if the row has no such value. The result may point into `storage`. */
const char *row_key_value(const struct row_key *key, const struct row *row, struct label *storage);

/* The value as a number, or NaN. */
double row_key_number(const struct row_key *key, const struct row *row);

/* The key's name without its backend: "block" for `mine.block`. */
const char *row_key_short_name(const struct row_key *key);

/* Takes the key's value out of a row. New text for the row is kept in `texts`. */
void row_key_clear(const struct row_key *key, struct row *row, struct dictionary *texts);

/* A bit to add to a mask of facets. */
enum { CASE_SIZE = 1 << FACET_COUNT, CASE_ALL = FACETS_ALL | CASE_SIZE };

/* As facet_describe and facet_differences, but with the size as well. */
char *case_describe(const struct row *row, unsigned facets);
unsigned case_differences(const struct row *a, const struct row *b);

/* True for two rows of one case, in one section of one run. */
bool case_is_same(const struct row *a, const struct row *b);

/* The facets that must be named to tell these rows' cases apart. */
unsigned case_varying(const struct row *const *rows, size_t count);

#endif

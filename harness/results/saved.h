/* A saved run, read back. */
#ifndef HARNESS_RESULTS_SAVED_H
#define HARNESS_RESULTS_SAVED_H

#include "results/row.h"

/* Goes up only when a release could misread the files. A new column or key does not raise it. */
enum { SAVED_FORMAT_VERSION = 1 };

#define SAVED_EXPERIMENT "experiment.ini"

struct saved_run {
    char *folder;
    struct row *rows;
    size_t row_count;
    struct fact *facts;
    size_t fact_count;
    /* The part of results.csv that holds complete cases: all of it, unless the run was killed. */
    size_t whole_rows, whole_bytes;
    size_t fact_bytes; /* how much of environment.csv is whole lines */
    bool owns_folder;  /* false for a results file under another name, which is read by itself */
    struct dictionary texts;
};

/* Reads a folder's results.csv and environment.csv, or a results file. Only the results are
 * needed. Call saved_free whatever the result. */
bool saved_load(struct saved_run *run, const char *path, struct error *error);
void saved_free(struct saved_run *run);

/* Puts the rows in the order of their numbers. Fails if a number is there twice. */
bool saved_sort_rows(struct saved_run *run, struct error *error);

/* The first value of `key`, or "". */
__attribute__((format(printf, 2, 3))) const char *saved_fact(const struct saved_run *run,
                                                             const char *key, ...);

bool saved_has_fact(const struct saved_run *run, struct fact fact);
void saved_add_fact(struct saved_run *run, const char *key, const char *value);

/* Passes on each line of the run's samples.csv, if it has one. */
bool saved_read_samples(struct saved_run *run, record_fn *take, void *sink, struct error *error);

#endif

/* The offsets of ragged segments: drawn from a distribution of lengths, or read from a file. */
#ifndef HARNESS_INPUT_SEGMENTS_H
#define HARNESS_INPUT_SEGMENTS_H

#include "input/input.h"

/* "integers(LO, HI)" or "pareto(ALPHA, LEAST)" */
bool segments_parse_lengths(const char *text, struct segment_lengths *lengths, struct error *error);

/* Draws lengths until they hold the job's n elements, and cuts the last one short. Fills in the
 * job's `ragged`, or fails if there would be too many segments. */
bool segments_count(struct job *job, uint64_t seed, struct error *error);

/* The offsets of a job that segments_count has filled in. */
void segments_generate(const struct job *job, uint64_t seed, int64_t *offsets);

struct segments_file {
    struct input *input; /* NULL if there is no such file */
    int64_t *offsets;    /* ragged.count + 1 of them */
    struct ragged ragged;
};

/* Reads and checks CSR offsets, or the rows of a Matrix Market file. `name` may be relative to
 * `folder`. Call segments_file_free whatever the result. */
bool segments_file_read(struct segments_file *file, const char *name, const char *folder,
                        struct error *error);
void segments_file_free(struct segments_file *file);

/* Adds a line, if there is a file: "graph.mtx: 4 segments with 9 elements, 5 in the longest". */
void segments_file_describe(const struct segments_file *file, struct dictionary *lines);

#endif

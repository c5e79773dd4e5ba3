/* Saved folders, put together as runs: the shards of one run become one. */
#ifndef HARNESS_REPORT_JOIN_H
#define HARNESS_REPORT_JOIN_H

#include "results/saved.h"

struct joined_run {
    struct saved_run *parts;
    size_t part_count;
    struct saved_run whole; /* every part's facts, and their rows in the plan's order */
    char *label;            /* its device, host or folder: the first that differs between runs */
    char *why_not_joined;   /* NULL, or why this shard was not joined to an earlier one */
};

struct joined {
    struct joined_run *runs;
    size_t run_count;
    struct dictionary user_labels; /* backends whose name is not that of their plugin's file */
};

/* A folder that is named twice counts once. Call join_free whatever the result. */
bool join_load(struct joined *joined, const char *const *paths, size_t count, struct error *error);
void join_free(struct joined *joined);

/* The N of the run's --shard K/N; 1 for a whole run. */
unsigned join_shard_count(const struct saved_run *run);

/* For each K, whether shard K is present. The caller frees it. */
bool *join_shards(const struct saved_run *run);

#endif

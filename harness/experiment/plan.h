/* An experiment file, read, checked and expanded into cases. */
#ifndef HARNESS_EXPERIMENT_PLAN_H
#define HARNESS_EXPERIMENT_PLAN_H

#include "base/dictionary.h"
#include "base/error.h"
#include "input/input.h"
#include "input/save.h"
#include "input/segments.h"
#include "model/backend_info.h"
#include "model/status.h"
#include "model/timing.h"

/* For `compare --run`. The second half of a section's variants is compared with the first, and a
 * case takes no more launches once each ratio's interval lies on one side of `most_ratio`. */
struct plan_gate {
    double most_ratio; /* 0 in any other run */
    double confidence;
};

struct plan_section {
    char *name;
    struct variant *variants; /* each is one row of every case */
    size_t variant_count;
    /* The same before their parameters are swept, and the text that their names point into. */
    struct variant *listed;
    size_t listed_count;
    struct dictionary names;
    char *baseline_text; /* as written, or the default spelt out */
    struct input *input;
    struct segments_file segments;
    uint64_t seed;
    bool save_input, save_output;
    enum save_format save_format;
    double precision; /* 0.01 for 1% */
    double max_time_s;
    double warm_up_s; /* for each worker process, before its first sample */
    double timeout_s; /* 0 for the default, which grows with the size */
    unsigned samples; /* 0 if unset */
    unsigned launches;
    struct plan_gate gate;
};

struct plan_case {
    const struct plan_section *section;
    struct job job;
    enum timing timing;
    harness_cache cache; /* HARNESS_WARM for TIMING_BATCH */
    size_t first_row;    /* the `row` of the section's first variant; rows count from 1 */
};

/* Cases are in the order of section, the keys in cases.c, size or shape, axis or segment length,
 * timing and cache, so that consecutive cases share their data. */
struct plan {
    struct plan_section *sections;
    size_t section_count;
    struct plan_case *cases;
    size_t case_count, row_count;
    /* The experiment as run, for experiment.ini: a valid file with --only and --set applied. */
    char *text;
    /* Changes with anything that changes a row, the contents of input files included. */
    uint64_t fingerprint;
};

/* Finds a backend by name, or by a path that may be relative to `folder`. The result outlives the
 * plan, and one plugin always gives the same pointer. NULL on failure. */
typedef const struct backend_info *plan_lookup_fn(void *catalog, const char *name,
                                                  const char *folder, struct error *error);

struct plan_request {
    const char *path;
    const char *const *only; /* --only SECTION */
    size_t only_count;
    const char *const *overrides; /* --set KEY=VALUE */
    size_t override_count;
    plan_lookup_fn *lookup;
    void *catalog;
};

/* Finds every fault in the file and in its input files. Call plan_free whatever the result. */
bool plan_load(struct plan *plan, const struct plan_request *request, struct error *error);
void plan_free(struct plan *plan);

/* Writes the whole input of one of the section's jobs: its values, and any offsets. */
bool plan_fill_input(const struct plan_section *section, const struct job *job, void *input,
                     struct error *error);

/* Applies one "NAME.PARAM=VALUE", with a single value, to a variant of that backend. */
bool plan_set_param(struct variant *variant, const char *assignment, struct error *error);

#endif

/* The steps by which plan.c expands one section of an experiment. Counts are doubles, because they
 * are taken before they are known to be within any limit. */
#ifndef HARNESS_EXPERIMENT_EXPAND_H
#define HARNESS_EXPERIMENT_EXPAND_H

#include "base/buffer.h"
#include "experiment/experiment.h"

/* cases.c: the product of the section's lists, without the combinations that have no meaning.
 * Counting fails if a required key is missing, or if no case is left. Expanding appends the cases,
 * for which `plan` has room, and checks the section's input against them. */
bool cases_count(const struct scope *scope, double *count, struct error *error);
bool cases_expand(const struct scope *scope, const struct plan_section *section, struct plan *plan,
                  struct error *error);

/* What cases.c and sizes.c share while they expand a section. */
struct expansion {
    const struct scope *scope;
    const struct plan_section *section;
    struct plan *plan; /* NULL while the jobs are only counted */
    struct error *error;
    double job_count;
    const char *why_left_out; /* for one combination that was */
    uint64_t file_elements; /* in `input_file`, if the job that was last checked takes all of it */
    struct dictionary counted; /* sizes and distributions of lengths, which index `raggeds` */
    struct ragged *raggeds;
};

/* Appends a case for each `timing` and `cache`. */
void cases_append(struct expansion *expansion, const struct job *job);

/* sizes.c: each takes a job that lacks its size and lines. The count is an upper bound. Check the
 * input before expanding. */
bool sizes_check_keys(const struct scope *scope, struct error *error);
double sizes_count(const struct scope *scope, const struct job *job);
bool sizes_check_input(struct expansion *expansion, const struct job *job);
bool sizes_expand(struct expansion *expansion, const struct job *job);

/* variants.c: fills in `listed` and `baseline_text` from `backends` and `baseline`. */
bool variants_list(struct plan_section *section, const struct scope *scope, struct error *error);

/* params.c: counts the combinations of NAME.PARAM values for the listed variants. If `expands`, it
 * appends each to the section's `variants` too. */
bool params_expand(struct plan_section *section, const struct scope *scope, bool expands,
                   double *count, struct error *error);

/* After all sections: fails if a parameter in [defaults] or --set is for no known backend. */
bool params_check_shared(const struct experiment *experiment, struct error *error);

/* resolved.c: the experiment as a file that runs the same from any folder, with no --only or --set.
 * If the original is already such a file, the result is the original, with its comments. */
struct resolved_file {
    struct buffer buffer;
    bool changed_path; /* a relative path has been made absolute */
    bool quoted_comma; /* in the setting that is being written */
};

/* Open the buffer first. Call this straight after the section's params_expand. */
void resolved_add(struct resolved_file *resolved, const struct scope *scope);
/* The caller frees the text. */
char *resolved_close(struct resolved_file *resolved, const struct experiment *experiment);

#endif

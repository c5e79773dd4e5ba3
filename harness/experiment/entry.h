/* The spelling of one entry of `backends` or `baseline`: [LABEL=]NAME[:VARIANT]. */
#ifndef HARNESS_EXPERIMENT_ENTRY_H
#define HARNESS_EXPERIMENT_ENTRY_H

#include "experiment/setting.h"
#include "model/backend_info.h"

enum { ENTRY_MAX_COUNT = 256 }; /* in one setting */

struct entry {
    const char *label;   /* or NULL */
    const char *name;    /* of a backend, a label or a file */
    const char *variant; /* a glob, or NULL */
    char *storage;       /* the caller frees it, whatever entry_parse returned */
};

bool entry_parse(struct entry *entry, const char *text, struct error *error);

bool entry_is_path(const struct entry *entry);

/* Sets bit k of `matches` if the backend's variant k matches the glob. Fails if none does. */
bool entry_match_variants(const struct backend_info *backend, const char *glob, uint64_t *matches,
                          struct error *error);

/* The entries of either setting, without any best( ) around them. Call list_free whatever the
 * result. */
bool entry_list(const struct setting *setting, struct list *list, struct error *error);

#endif

/* The values of one NAME.PARAM setting, as its backend reads them. */
#ifndef HARNESS_EXPERIMENT_PARAM_VALUES_H
#define HARNESS_EXPERIMENT_PARAM_VALUES_H

#include "experiment/setting.h"
#include "model/backend_info.h"

struct param_values {
    struct setting *setting;
    const char *name;
    int index; /* in the backend's table, or -1 if the backend is absent */
    struct numbers numbers;
};

/* True if the setting is a parameter whose NAME is `owner`. */
bool setting_is_param_of(const struct setting *setting, const char *owner);

/* The caller frees `numbers`, whatever the result. */
bool param_values_read(struct param_values *values, const struct backend_info *backend,
                       struct setting *setting, struct error *error);

/* The text of one of the values that were given to an absent backend. */
struct label param_values_text(const struct param_values *values, int64_t value);

#endif

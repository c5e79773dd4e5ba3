/* What a plugin's table says about itself, in a form that can cross from a worker to the parent. */
#ifndef HARNESS_MODEL_BACKEND_INFO_H
#define HARNESS_MODEL_BACKEND_INFO_H

#include "base/text.h"
#include "model/job.h"

enum { NAME_BYTES = 64, HELP_BYTES = 160, PARAM_MAX_CHOICES = 16 };

struct variant_info {
    char name[NAME_BYTES];
    char help[HELP_BYTES];
};

struct param_info {
    char name[NAME_BYTES];
    char help[HELP_BYTES];
    int64_t default_value; /* if HARNESS_AUTO, `auto` is allowed besides min to max */
    int64_t min, max;      /* always filled in */
    unsigned choice_count; /* if not 0, the values are these words */
    char choices[PARAM_MAX_CHOICES][32];
    uint64_t variants; /* bit k is set if variant k has this parameter */
};

struct backend_info {
    char name[NAME_BYTES];
    char help[HELP_BYTES];
    char path[4096];
    uint64_t file_digest; /* of the plugin, when it was found */
    /* Not empty for a backend that was not built, or lacks its Python or a package: the reason. Its
     * variants and parameters are then unknown, so any are accepted, and its rows are `skipped`. */
    char absent[256];
    bool offers[PRIMITIVE_COUNT];
    uint32_t features;
    unsigned variant_count, param_count;
    struct variant_info variants[HARNESS_MAX_VARIANTS];
    struct param_info params[HARNESS_MAX_PARAMS];
};

/* How the name of a Python file ends if a search of its folder is to find it. */
#define PYTHON_BACKEND_SUFFIX "_backend.py"

/* True if an entry's name is a file's path, and not a name to search for. */
bool backend_is_path(const char *name);
bool backend_path_is_python(const char *path);

/* The NAME of libNAME.so, NAME_backend.py or NAME.py. The caller frees it. */
char *backend_name_of_file(const char *path);

/* One implementation in a backend, with a value for each parameter. */
struct variant {
    const struct backend_info *backend;
    unsigned index;                     /* into the backend's variants */
    int64_t params[HARNESS_MAX_PARAMS]; /* all of the backend's, with defaults filled in */
    /* The `backend`, `variant` and `requested_params` columns. Only a plan sets the last. If the
     * backend is absent, they are as the experiment wrote them. */
    const char *label, *name;
    char *params_text;
    unsigned baseline_group; /* 0, or which entry of `baseline` named it, from 1 */
};

struct variant variant_with_defaults(const struct backend_info *backend, unsigned index);

/* True if the experiment wrote LABEL= before it. */
static inline bool variant_has_label(const struct variant *variant)
{
    return variant->label != variant->backend->name;
}

/* The value of the parameter named `device`, or 0. */
int variant_device(const struct variant *variant);

/* Sorted "k=v;k=v", of the parameters that the variant has. The caller frees it. */
char *variant_params_text(const struct variant *variant);

/* A number, a choice or "auto". */
struct label param_value_text(const struct param_info *param, int64_t value);

#endif

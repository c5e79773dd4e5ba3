/* What a Python file says about itself, gathered while it loads. */
#ifndef HARNESS_PYTHON_DECLARATION_H
#define HARNESS_PYTHON_DECLARATION_H

#include "model/job.h"

/* Each list has room for one entry too many, which the worker then refuses, and for its end. */
struct declaration {
    char *help;
    bool on_gpu;
    bool offers[PRIMITIVE_COUNT];
    uint32_t features;
    unsigned variant_count, param_count;
    harness_variant variants[HARNESS_MAX_VARIANTS + 2];
    harness_param params[HARNESS_MAX_PARAMS + 2];
};

const struct declaration *declaration_get(void);

#endif

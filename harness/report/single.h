/* One figure or one table from saved runs: `harness plot` and `harness table`. */
#ifndef HARNESS_REPORT_SINGLE_H
#define HARNESS_REPORT_SINGLE_H

#include "base/error.h"

#include <stddef.h>

struct word_list {
    const char *const *items;
    size_t count;
};

/* The options, as typed. Those that were not given are NULL or empty. */
struct single_request {
    bool is_table;
    struct word_list runs, where, labels, best;
    const char *x, *y, *baseline, *title, *width;
    const char *out; /* is replaced whole, or left as it was. A table without one goes to stdout */
};

bool single_write(const struct single_request *request, struct error *error);

#endif

/* One case: its data made, and each of its rows checked and timed. */
#ifndef HARNESS_RUN_CASE_H
#define HARNESS_RUN_CASE_H

#include "run/devices.h"
#include "run/row_state.h"
#include "validate/timed.h"

/* What outlasts a case. Neighbours that differ only in `timing` or `cache` share their data. */
struct run_state {
    struct pool *pool;
    const char *folder;
    struct devices devices;
    struct sample_inputs own;
    struct solved_input probe;
    const struct plan_section *data_section; /* that `own` and `probe` were made for */
};

struct case_state {
    const struct plan_case *planned;
    size_t number; /* from 1 */
    struct row_state *rows;
    size_t count;
    char *input_file; /* saved, relative to the run's folder */
};

/* Fails only if data cannot be saved. Call case_free whatever the result. */
bool case_run(struct case_state *current, struct run_state *run, struct error *error);
void case_free(struct case_state *current);

#endif

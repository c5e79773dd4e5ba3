/* From a finished case to its lines in results.csv and samples.csv. */
#ifndef HARNESS_RUN_ROWS_H
#define HARNESS_RUN_ROWS_H

#include "results/folder.h"
#include "run/case.h"

bool rows_write(const struct case_state *current, const struct devices *devices,
                struct folder *folder, struct error *error);

#endif

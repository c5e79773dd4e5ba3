/* What environment.csv records of the backends and their devices. */
#ifndef HARNESS_RUN_FACTS_H
#define HARNESS_RUN_FACTS_H

#include "results/folder.h"
#include "run/devices.h"

/* Opens the section's backends, and measures each device that has no ceilings yet. Fails if the
 * folder cannot be written, or if a resumed run has met another plugin or device. */
bool facts_record(const struct plan_section *section, struct pool *pool, struct devices *devices,
                  struct folder *folder, struct error *error);

#endif

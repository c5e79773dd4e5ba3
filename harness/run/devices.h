/* The ceilings of the devices in a run, and the rows that claim to beat them. */
#ifndef HARNESS_RUN_DEVICES_H
#define HARNESS_RUN_DEVICES_H

#include "run/row_state.h"

struct device_ceilings {
    char name[sizeof((harness_device *)0)->name];
    struct worker *worker;    /* that can measure them */
    struct ceilings recorded; /* in environment.csv; the rates are NaN until then */
    struct ceilings best;     /* the measurement with the highest read rate so far */
};

struct devices {
    struct device_ceilings *items;
    size_t count;
};

/* The entry of the device that this worker has opened, made if need be. NULL if nothing can
 * measure that device. It is valid until the next call. */
struct device_ceilings *devices_add(struct devices *devices, struct pool *pool,
                                    struct worker *worker, const struct opened *opened);

/* Measures the device, and keeps the result in `best` if it is that. */
bool devices_measure(struct device_ceilings *device, struct ceilings *measured);

/* The recorded rate that this primitive cannot beat on the device outside its cache, or NaN. */
double devices_ceiling_gb_per_s(const struct devices *devices, const char *name,
                                harness_primitive primitive);

/* Fails a timed row that read its input from outside the cache far faster than its device can. */
void devices_check_rate(struct devices *devices, const struct plan_case *planned,
                        struct row_state *row);

#endif

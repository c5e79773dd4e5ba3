/* The parent's side of the shared areas: their files and their sizes. */
#ifndef HARNESS_POOL_SHARED_H
#define HARNESS_POOL_SHARED_H

#include "model/job.h"
#include "model/status.h"
#include "worker/area.h"

struct need {
    struct job job;
    bool with_probe; /* AREA_PROBE too */
};

struct shared {
    struct area areas[AREA_COUNT];
    struct need need; /* the last that fitted */
};

void shared_create(struct shared *shared);
void shared_destroy(struct shared *shared);
uint64_t shared_bytes(const struct shared *shared);

/* Grows the areas for the job, by at most `budget`. Fresh pages are dear, so none is given back. */
bool shared_fit(struct shared *shared, const struct need *need, uint64_t budget,
                struct outcome *outcome);

/* Gives back all that the job does not need. */
void shared_trim(struct shared *shared, const struct need *need);

#endif

/* One task made ready to run: its arrays placed and loaded, and `prepare` called. */
#ifndef HARNESS_WORKER_STAGE_H
#define HARNESS_WORKER_STAGE_H

#include "model/arrays.h"
#include "worker/memory.h"

enum {
    GUARD_BYTES = 4096,   /* of unused memory on each side of each array */
    SPARE_BYTES = 8 << 20 /* the most of one array that is copied aside for a fenced call */
};

/* One of the job's arrays, in the backend's memory. */
struct staged_array {
    struct job_array info;
    char *address;
    const char *source; /* its contents before a call, in a shared area; NULL if it is not read */
    char *original; /* NULL, or a copy of `source` on the device, if calls overwrite the array */
    char *spare;    /* NULL, or room on the device for twice SPARE_BYTES of it */
};

#define FOR_EACH_ARRAY(array, stage)                                                               \
    for (struct staged_array * (array) = (stage)->arrays;                                          \
         (array) < (stage)->arrays + ARRAY_ROLE_COUNT; (array)++)

struct stage {
    struct memory memory;
    struct area areas[AREA_COUNT];
    struct task_spec spec;

    struct staged_array arrays[ARRAY_ROLE_COUNT];
    bool loaded; /* the arrays that calls only read, and each `original`, hold the input */
    /* Variants share arrays. These keep one from being blamed for what another did to them. */
    bool run_unchecked, run_by_another;

    bool prepared;
    harness_task task;
    harness_primitive_fn *run;
    harness_value result; /* where a call to the host leaves its scalar */
};

bool stage_reserve(struct stage *stage, const struct request *request);
void stage_release(struct stage *stage);

/* Does whatever differs from the last task: reserves, places, loads, prepares. */
bool stage_set(struct stage *stage, const struct request *request);
bool stage_load(struct stage *stage);

/* Finishes any prepared task, and prepares one on the arrays' present addresses. With `renews`,
 * the backend first remakes its queues and scratch memory. */
bool stage_prepare(struct stage *stage, bool renews);
void stage_finish(struct stage *stage);

/* Puts back the input that a call overwrites, if there is any. May be queued. */
bool stage_restore(struct stage *stage);

/* Writes the changed element into its array or, with `undo`, the one that the input has there. */
bool stage_change(struct stage *stage, const struct input_change *change, bool undo);

/* Queues the task `calls` times. */
bool stage_run(struct stage *stage, unsigned calls);

/* These follow a call, whose answer is in the output array or in one that it returned. The first
 * brings part of it to the host. The second makes the output array hold it, and may be queued. */
bool stage_download_output(struct stage *stage, void *host, uint64_t position, uint64_t bytes);
bool stage_collect_output(struct stage *stage);

/* Does the task once, and returns when it is done and any scalar is on the host. */
bool stage_call(struct stage *stage);

/* The task's `timing`, except that a task that synchronises has only `call` times to give. */
enum timing stage_timing(const struct stage *stage);

/* True if times of this kind are read from the device's timer. */
bool stage_uses_device_clock(const struct stage *stage, enum timing timing);

/* True if stage_call leaves the answer in `result` and need not write the output array. */
bool stage_calls_to_host(const struct stage *stage);

#endif

/* What the parent and a worker say to each other.
 *
 * Each request is one packet, and so is each reply: a struct reply, then the payload named
 * below. A request says everything that it depends on, so a fresh worker can take over from a
 * dead one at any point. Bulk data goes through the shared areas. */
#ifndef HARNESS_WORKER_PROTOCOL_H
#define HARNESS_WORKER_PROTOCOL_H

#include "model/backend_info.h"
#include "model/reference.h"
#include "model/timing.h"
#include "worker/area.h"

/* A worker is `harness WORKER_COMMAND PLUGIN`, with these descriptors open. */
#define WORKER_COMMAND "--worker"
enum { WORKER_SOCKET_FD = 3, WORKER_FIRST_AREA_FD = 4 };

enum request_kind {
    REQUEST_DESCRIBE, /* -> struct backend_info; the only request that needs no OPEN */
    REQUEST_OPEN,     /* -> struct opened */
    REQUEST_SUPPORTS,
    REQUEST_RESERVE,  /* allocates the work's arrays -> struct reserved */
    REQUEST_RELEASE,  /* frees them */
    REQUEST_VERIFY,   /* runs the work once, between guards -> struct verified */
    REQUEST_PLANT,    /* runs it with one input value replaced -> struct verified */
    REQUEST_FETCH,    /* copies the last output to AREA_OUTPUT */
    REQUEST_TURN,     /* times the work for one round -> struct turn */
    REQUEST_FINISH,   /* ends the plan that the last four keep */
    REQUEST_CEILINGS, /* -> struct ceilings */
    REQUEST_SOLVE,    /* the reference works through an input area -> bool has_nan */
    REQUEST_JUDGE,    /* the reference judges AREA_OUTPUT -> struct verdict */
    REQUEST_CLOSE
};

struct work {
    struct job job;
    unsigned variant;
    int64_t params[HARNESS_MAX_PARAMS];
    enum timing timing; /* decides how a call is made, when it is verified too */
    harness_cache cache;
    bool has_nan;
    enum area_name area; /* holds the input */
    uint64_t version;    /* changes whenever that area does */
    uint64_t placement;  /* a seed for where the arrays lie */
    int cpu;             /* that a host backend is prepared on, and so starts from; -1 for any */
};

enum { TURN_MAX_SAMPLES = 16 };

/* A row's own `timing`, and the `call` times that are measured beside it. */
enum stream { STREAM_OWN, STREAM_CALL, STREAM_COUNT };

struct turn_request {
    /* Each is overrun by at most one call. The warm-up may be 0 once `calls_per_sample` is given.
     */
    double warm_up_s, sampling_s;
    unsigned max_samples;
    unsigned calls_per_sample[STREAM_COUNT]; /* 0 for the worker to choose */
};

struct request {
    enum request_kind kind;
    uint64_t area_bytes[AREA_COUNT];
    uint64_t host_budget; /* the most host memory that this worker may hold */
    struct work work;
    union {
        int device;               /* OPEN */
        enum tolerance tolerance; /* SOLVE */
        struct turn_request turn;
        struct {
            uint64_t index;
            harness_value value;
        } plant;
    };
};

struct reply {
    struct outcome outcome;
    uint64_t host_bytes; /* that the worker now holds */
};

enum { MAX_FACTS = 32 };

struct opened {
    harness_device device;
    bool measures_ceilings, runs_older_code;
    unsigned fact_count;
    struct {
        char key[NAME_BYTES], value[512];
    } facts[MAX_FACTS];
};

struct reserved {
    bool fits; /* if not, the outcome is still fine, and `why_not` says how much was needed */
    char why_not[640];
};

struct verified {
    uint64_t digest;                    /* of the output's bits */
    harness_value last;                 /* output element, if there is one */
    int64_t params[HARNESS_MAX_PARAMS]; /* as `prepare` left them */
};

struct turn {
    unsigned sample_count;
    unsigned stream_count; /* 1 if the row's own times are `call` times */
    double time_us[STREAM_COUNT][TURN_MAX_SAMPLES];
    unsigned calls_per_sample[STREAM_COUNT];
    double resolution_us[STREAM_COUNT];
    bool device_clock, synchronises, throttled;
};

struct ceilings {
    double read_gb_per_s, copy_gb_per_s, empty_call_us;
};

static inline size_t request_payload_bytes(enum request_kind kind)
{
    static const size_t bytes[REQUEST_CLOSE + 1] = {
        [REQUEST_DESCRIBE] = sizeof(struct backend_info),
        [REQUEST_OPEN] = sizeof(struct opened),
        [REQUEST_RESERVE] = sizeof(struct reserved),
        [REQUEST_VERIFY] = sizeof(struct verified),
        [REQUEST_PLANT] = sizeof(struct verified),
        [REQUEST_TURN] = sizeof(struct turn),
        [REQUEST_CEILINGS] = sizeof(struct ceilings),
        [REQUEST_SOLVE] = sizeof(bool),
        [REQUEST_JUDGE] = sizeof(struct verdict),
    };
    return bytes[kind];
}

#endif

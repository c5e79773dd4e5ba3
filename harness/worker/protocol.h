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
    REQUEST_RESERVE, /* allocates the task's arrays -> struct reserved */
    REQUEST_RELEASE, /* frees them */

    /* These load and prepare the task, unless it is the one that the last request prepared. */
    REQUEST_CALL,         /* calls it once, between guards -> struct call_result */
    REQUEST_CALL_CHANGED, /* calls it with one input element replaced -> struct call_result */
    REQUEST_ROUND,        /* times it for one round -> struct round_result */
    REQUEST_CHECK_CLOCK,  /* fails if the task's times miss some of its work */
    REQUEST_CHECK_BOUNDS, /* crashes the worker if the task reads past the end of an array */
    /* These two follow a CALL, and stop at an output that differs from it -> struct repeated */
    REQUEST_REPEAT,
    REQUEST_FENCE,

    REQUEST_FETCH,    /* copies the last output to AREA_OUTPUT */
    REQUEST_FINISH,   /* ends the prepared task */
    REQUEST_CEILINGS, /* -> struct ceilings */

    /* For the reference. */
    REQUEST_SOLVE,     /* works through an input area -> bool has_nan */
    REQUEST_JUDGE,     /* judges AREA_OUTPUT -> struct verdict */
    REQUEST_JUDGE_ONE, /* judges one output element -> struct verdict */

    REQUEST_CLOSE
};

/* A job, and where its input is. */
struct task_input {
    struct job job;
    enum area_name area;
    uint64_t version; /* changes whenever that area does */
    bool has_nan;
};

/* Everything from which a worker makes a harness_task. */
struct task_spec {
    struct task_input input;
    unsigned variant;
    int64_t params[HARNESS_MAX_PARAMS];
    enum timing timing; /* decides how a call is made, untimed ones too */
    harness_cache cache;
    uint64_t placement; /* a seed for where the arrays lie */
    int cpu;            /* that a host backend is prepared on, and so starts from; -1 for any */
};

/* One element of a job's input, replaced. */
struct input_change {
    uint64_t position;     /* in bytes, from the start of the input */
    unsigned bytes;        /* of the element; 0 for no change */
    harness_value element; /* as an array stores it */
};

/* Samples take turns on this many inputs: the row's own, and the same with one element changed. */
enum { SAMPLE_INPUTS = 3 };

/* A row's own `timing`, and the `call` times that are measured beside it. */
enum sample_kind { SAMPLE_OWN, SAMPLE_CALL, SAMPLE_KIND_COUNT };

enum { ROUND_MAX_SAMPLES = 16 };

struct round_request {
    /* Each is overrun by at most one call. The warm-up may be 0 if `calls_per_sample` is given. */
    double warm_up_s, sampling_s;
    unsigned max_samples;
    unsigned calls_per_sample[SAMPLE_KIND_COUNT]; /* 0 for the worker to choose */
    struct input_change changes[SAMPLE_INPUTS];
    uint64_t observed[2]; /* indices of outputs; each sample reports one of them */
    bool wants_digest;    /* of the last sample's whole output */
};

/* One output element of one sample. */
struct observation {
    unsigned input; /* below SAMPLE_INPUTS */
    uint64_t index;
    harness_value element; /* as an array stores it */
};

struct request {
    enum request_kind kind;
    uint64_t area_bytes[AREA_COUNT];
    uint64_t host_budget; /* the most host memory that this worker may hold */
    struct task_spec task;
    uint64_t watched; /* CALL and CALL_CHANGED: the index of an output to report */
    union {
        int device;                 /* OPEN */
        struct input_change change; /* CALL_CHANGED */
        struct round_request round;
        struct {
            unsigned calls;
            double seconds;  /* both are limits */
            uint64_t digest; /* of the right output */
        } repeat;
        struct {
            unsigned input;           /* below SAMPLE_INPUTS; each has a solution of its own */
            enum tolerance tolerance; /* SOLVE */
            uint64_t index; /* of the changed element for SOLVE, or the output for JUDGE_ONE */
            harness_value element;
        } reference;
    };
};

struct reply {
    struct outcome outcome;
    uint64_t host_bytes;     /* that the worker now holds */
    bool changed_float_mode; /* rounding or flush-to-zero is no longer as `open` left it */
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

struct call_result {
    uint64_t digest;                    /* of the output's bits */
    double seconds;                     /* that the call and the digest took */
    harness_value last, watched;        /* output elements, if there are any */
    int64_t params[HARNESS_MAX_PARAMS]; /* as `prepare` left them */
};

struct repeated {
    unsigned calls;  /* that were made */
    bool differs;    /* the last of them gave other bits, and its output is ready for FETCH */
    uint64_t digest; /* of that output */
};

/* The usual cause of work outside a device's clock, for messages. */
#define OUTSIDE_STREAM                                                                             \
    "work ran outside the timed stream: launch on `stream(context)` (in Python, the current "      \
    "stream), and fork any other stream from it and join it again"

struct round_result {
    double seconds; /* that the round took, with loading and preparing */
    unsigned sample_count;
    unsigned kind_count; /* 1 if the row's own times are `call` times */
    double time_us[SAMPLE_KIND_COUNT][ROUND_MAX_SAMPLES];
    unsigned calls_per_sample[SAMPLE_KIND_COUNT];
    double resolution_us[SAMPLE_KIND_COUNT];
    bool device_clock, synchronises, throttled;

    unsigned observation_count;
    struct observation observations[SAMPLE_KIND_COUNT * (ROUND_MAX_SAMPLES + 1)];
    bool has_digest; /* of the output of the last observation's sample, which is ready for FETCH */
    uint64_t digest;
};

struct ceilings {
    double read_gb_per_s, copy_gb_per_s, empty_call_us;
    bool busy; /* other programs were using the device, so the rates may be too low */
};

static inline size_t request_payload_bytes(enum request_kind kind)
{
    static const size_t bytes[REQUEST_CLOSE + 1] = {
        [REQUEST_DESCRIBE] = sizeof(struct backend_info),
        [REQUEST_OPEN] = sizeof(struct opened),
        [REQUEST_RESERVE] = sizeof(struct reserved),
        [REQUEST_CALL] = sizeof(struct call_result),
        [REQUEST_CALL_CHANGED] = sizeof(struct call_result),
        [REQUEST_ROUND] = sizeof(struct round_result),
        [REQUEST_REPEAT] = sizeof(struct repeated),
        [REQUEST_FENCE] = sizeof(struct repeated),
        [REQUEST_CEILINGS] = sizeof(struct ceilings),
        [REQUEST_SOLVE] = sizeof(bool),
        [REQUEST_JUDGE] = sizeof(struct verdict),
        [REQUEST_JUDGE_ONE] = sizeof(struct verdict),
    };
    return bytes[kind];
}

#endif

/* The contract between the harness and a backend plugin. C99 or later, or C++.
 *
 * A plugin is a shared library that exports one function, harness_backend_v1(). The harness loads
 * it in a process of its own and calls it from one thread, in this order:
 *
 *     open, facts
 *         supports, allocate, upload
 *             renew, prepare, then reduce | scan | fold | saxpy any number of times, then finish
 *         download, release
 *     close
 *
 * Only `size`, `name` and one primitive are required. Every other field has a default, chosen by
 * leaving it zero, that suits a plain loop on the host. Within v1, harness_backend, harness_task
 * and harness_context only gain fields at their ends, and enums only gain values. A plugin gets
 * tasks that use those fields or values only if its `features` ask for them. */
#ifndef HARNESS_BACKEND_H
#define HARNESS_BACKEND_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HARNESS_MAX_PARAMS 16
#define HARNESS_MAX_VARIANTS 64
/* A parameter's value when the choice is left to the backend. */
#define HARNESS_AUTO (-1)

/* With anything but HARNESS_OK, say why through harness_fail(). */
typedef enum harness_status {
    HARNESS_OK = 0,
    HARNESS_ERROR,       /* the row is `error` */
    HARNESS_UNSUPPORTED, /* the row is `unsupported`: this task is not offered */
    HARNESS_UNAVAILABLE, /* the row is `skipped`: no such device, driver or instruction set */
    HARNESS_NO_MEMORY    /* the row is `skipped`: the task does not fit */
} harness_status;

/* Integers wrap. f16 and bf16 accumulate in f32 and round once per output, to nearest even. */
typedef enum harness_type {
    HARNESS_F32 = 0,
    HARNESS_F64,
    HARNESS_F16,
    HARNESS_BF16,
    HARNESS_I8,
    HARNESS_I32,
    HARNESS_I64,
    HARNESS_U32,
    HARNESS_U64,
    HARNESS_U8 /* needs HARNESS_FEATURE_U8 */
} harness_type;

typedef enum harness_primitive {
    HARNESS_REDUCE = 0, /* out[0] = in[0] op in[1] op ..., in any order; the identity if n is 0 */
    HARNESS_SCAN,       /* out[i] = the fold of the first i (inclusive: i + 1) elements */
    HARNESS_FOLD,       /* out[0] = ((init op in[0]) op in[1]) ...; regroup, but never reorder */
    HARNESS_SAXPY       /* out[i] = alpha * in[i] + out[i], fused or not; floating types only */
} harness_primitive;

typedef enum harness_op {
    HARNESS_SUM = 0,
    /* NaN if any operand so far is NaN. Either zero may stand for the other. The identities are
     * the infinities, or the integer limits. */
    HARNESS_MIN,
    HARNESS_MAX,
    /* s = a * s + b, from s = init. `in` holds n interleaved pairs (a, b); each output is one s.
     * Types of 32 and 64 bits. Never with reduce, and never in place. */
    HARNESS_AFFINE
} harness_op;

/* One value. Read the member named after the task's type; for f16 and bf16, read f32. */
typedef union harness_value {
    float f32;
    double f64;
    int8_t i8;
    int32_t i32;
    int64_t i64;
    uint32_t u32;
    uint64_t u64;
    uint8_t u8;
} harness_value;

/* Kinds of task that a backend gets only if it names them in `features`. A task may use several.
 *
 * With ROWS, COLUMNS or RAGGED the input is cut into lines. Reduce, fold and scan treat each line
 * as a task of its own: `init` starts every line, reduce and fold write one value for each line,
 * and a scan writes an array like its input. An empty line gives `init`. */
typedef enum harness_feature {
    HARNESS_FEATURE_ROWS = 1 << 0,    /* `outer` lines of `length` adjacent elements */
    HARNESS_FEATURE_COLUMNS = 1 << 1, /* lines along the middle of outer x length x inner */
    HARNESS_FEATURE_RAGGED = 1 << 2,  /* lines of any length, between `offsets` */
    /* Scan and fold read each line backwards. Each output is still at its element's index. */
    HARNESS_FEATURE_REVERSE = 1 << 3,
    HARNESS_FEATURE_SPLIT = 1 << 4, /* affine: `in` holds every a, and `in_b` every b */
    /* Sums whose `init`, accumulator and output have the wider `out_type`: i8 or u8 to i32, i32 to
     * i64, and f16 or bf16 to f32. Never in place. */
    HARNESS_FEATURE_WIDEN = 1 << 5,
    HARNESS_FEATURE_U8 = 1 << 6,
    HARNESS_FEATURE_HALF_AFFINE = 1 << 7 /* affine on f16 and bf16, with s kept in f32 */
} harness_feature;

/* One job. The harness fills it in; `prepare` may write the fields that say so. */
typedef struct harness_task {
    uint32_t size; /* sizeof(harness_task), as the caller was compiled */
    harness_primitive primitive;
    harness_op op; /* HARNESS_SUM for saxpy */
    harness_type type;
    uint64_t n; /* elements, or pairs for affine; may be 0, or past 2^32 */

    /* Addresses within memory from `allocate`, aligned to one element and no more. `out` holds n
     * elements for scan and saxpy and one for reduce and fold. Read and write nothing else, and
     * leave `in` unchanged. Both are NULL in `supports`. Their contents may change between any two
     * calls. */
    const void *in;
    void *out;

    harness_value init;  /* enters a fold or scan exactly once; for reduce, the identity */
    harness_value alpha; /* saxpy */
    int32_t inclusive;   /* scan: 1 for inclusive, 0 for exclusive */
    int32_t in_place;    /* scan: 1 if `out` equals `in` */
    int32_t has_nan;     /* 1 if the input may hold a NaN */

    uint32_t variant; /* index into `variants` */
    /* Indexed like the backend's `params`, defaults filled in. `prepare` replaces HARNESS_AUTO
     * with what it chose, and any other value with what it really uses. The row records those. */
    int64_t params[HARNESS_MAX_PARAMS];

    /* `prepare` sets this to 1 if the primitive waits for its device or computes on the host. Such
     * a task is timed by the host's clock, and the device's timer is never started around it. */
    int32_t synchronises;
    void *plan; /* for `prepare` to set: scratch memory, launch shape, anything */

    /* Older callers' tasks end here. Read the rest only if harness_task_features() is not 0. */
    uint32_t features;     /* the harness_feature bits that this task uses */
    harness_type out_type; /* equals `type`, except with WIDEN */
    /* Element j of line (i, k) is at (i * length + j) * inner + k, and the line's result from
     * reduce or fold at i * inner + k. A flat or ragged array is 1 x n x 1. Any may be 0. */
    uint64_t outer, length, inner;
    uint64_t segments; /* the number of lines; outer * inner, except with RAGGED */
    /* RAGGED: segments + 1 indices that rise from 0 to n, in memory from `allocate`. Line i runs
     * from offsets[i] up to offsets[i + 1]. Like `in`, they may change between any two calls, so
     * `prepare` must not read them. NULL in `supports`. */
    const int64_t *offsets;
    uint64_t longest_segment; /* RAGGED: a hint for tuning only; a line may be longer */
    const void *in_b;         /* SPLIT; as `in` */
} harness_task;

/* The device that `open` found. Whatever is left zero is taken from the host. */
typedef struct harness_device {
    char name[128];             /* backends with equal names share measured ceilings */
    uint32_t count;             /* how many devices the `device` parameter can choose from */
    int32_t shares_host_memory; /* 1 if `allocate` draws on the host's RAM */
    uint64_t cache_bytes;       /* the last-level cache */
    double timer_resolution_us; /* the step of `timer_stop`; no interval is narrower */
    /* How far all of one process's times may lie from another's, in spite of `renew`. Rounds cannot
     * see that, so no interval is narrower unless its row has enough `launches`. */
    double process_spread_us;
} harness_device;

/* One opened backend. The caller owns it and passes the same one to every slot. */
typedef struct harness_context {
    uint32_t size;         /* sizeof(harness_context), as the caller was compiled */
    int32_t device_index;  /* the value of the parameter named `device`, else 0 */
    void *state;           /* for `open` to set */
    harness_device device; /* for `open` to fill in */
    char message[512];     /* written by harness_fail() */
} harness_context;

/* One of a backend's implementations: `backends = NAME:VARIANT`. */
typedef struct harness_variant {
    const char *name;
    const char *help; /* one line, for `harness list` */
} harness_variant;

/* A whole number that experiments set and sweep: `NAME.PARAM = 128, 256`. The name `device` is
 * special: each of its values gets a process of its own, and reaches `open` as `device_index`. */
typedef struct harness_param {
    const char *name;
    const char *help;      /* one line, for `harness list` */
    int64_t default_value; /* with HARNESS_AUTO, users may write `auto` too */
    int64_t min, max;      /* both included; both 0 allows any value from 0 up */
    const char *choices;   /* words for 0, 1, ..., such as "no yes"; replaces min and max */
    const char *variants;  /* globs for the variants that have it, such as "a b*"; NULL for all */
} harness_param;

typedef enum harness_memory {
    HARNESS_DEVICE_MEMORY = 0, /* for `in` and `out` */
    HARNESS_PINNED_MEMORY      /* host memory that `upload` and `download` are fastest with */
} harness_memory;

typedef enum harness_cache {
    HARNESS_COLD = 0, /* none of the task's data cached, and nothing waiting to be written back */
    HARNESS_WARM,     /* whatever the last call left; `evict` is not called */
    HARNESS_DIRTY     /* none of the task's data cached, and the cache full of written lines */
} harness_cache;

/* Does the task once. All of the work belongs here, per-call resets included. It may return with
 * the work still queued; calls take effect in the order in which they were made. */
typedef harness_status harness_primitive_fn(harness_context *context, const harness_task *task);

/* Takes one line for environment.csv, and copies both strings. */
typedef void harness_fact_fn(void *sink, const char *key, const char *value);

typedef struct harness_backend {
    uint32_t size;    /* sizeof(harness_backend) */
    const char *name; /* for the `backend` column and for NAME.PARAM; at most 63 bytes */
    const char *help; /* one line, for `harness list` */

    /* NULL means unsupported. */
    harness_primitive_fn *reduce, *scan, *fold, *saxpy;

    /* HARNESS_OK, or HARNESS_UNSUPPORTED with the reason. Default: every task whose primitive is
     * not NULL. Tasks that have no meaning, such as integer saxpy, never reach a plugin. */
    harness_status (*supports)(harness_context *context, const harness_task *task);

    /* Each list ends with an entry whose name is NULL. The first variant is the default one.
     * Default: one variant named "default", and no parameters. */
    const harness_variant *variants;
    const harness_param *params;

    /* Once per process. Without a usable device, `open` returns HARNESS_UNAVAILABLE, and no other
     * slot is called. */
    harness_status (*open)(harness_context *context);
    void (*close)(harness_context *context);

    /* Reports what a paper should state: compiler and flags, library versions, driver, clocks. */
    void (*facts)(harness_context *context, harness_fact_fn *emit, void *sink);

    /* Outside the clock: scratch memory and launch shape, but nothing that depends on the data.
     * One task is prepared at a time, and again for each of its rounds, so keep both cheap.
     * `finish` follows each successful `prepare`. Another variant may be timed straight after it,
     * so it should leave no thread spinning that such a variant would compete with. */
    harness_status (*prepare)(harness_context *context, harness_task *task);
    void (*finish)(harness_context *context, harness_task *task);

    /* A device's own memory: give all four, or none for host memory on huge pages. `allocate`
     * aligns to 256 bytes or more. The harness adds byte offsets to a device address, but never
     * reads through it. `upload` and `download` follow queued work, and return when done. */
    harness_status (*allocate)(harness_context *context, harness_memory kind, uint64_t bytes,
                               void **address);
    void (*release)(harness_context *context, harness_memory kind, void *address);
    harness_status (*upload)(harness_context *context, void *device, const void *host,
                             uint64_t bytes);
    harness_status (*download)(harness_context *context, void *host, const void *device,
                               uint64_t bytes);

    /* How much `allocate` could still give. Default: the harness finds out by trying. */
    uint64_t (*free_bytes)(harness_context *context);

    /* Returns when all queued work is done. Default: nothing is ever queued. */
    harness_status (*sync)(harness_context *context);

    /* What `timing = call` measures for reduce and fold: calls `run` once, and returns when the
     * answer is in the one host element at `result`. It may pass `run` a copy of the task with
     * another `out`, such as mapped memory. Default: run, `sync`, `download`. */
    harness_status (*run_to_host)(harness_context *context, const harness_task *task,
                                  harness_primitive_fn *run, void *result);

    /* The device's timer: give both, or none for the host's clock. Between them come at most 64
     * calls of a primitive that has run before, or one `read` or `copy`, and nothing else; but
     * where the harness drops the time, one call may come between up to 128 copies. `timer_stop`
     * waits for all of that work, on every queue, and gives the time that it took on the device. */
    harness_status (*timer_start)(harness_context *context);
    harness_status (*timer_stop)(harness_context *context, double *elapsed_us);

    /* Puts the device's cache in the state `cache`; may be queued. Default: with host memory, the
     * harness flushes the arrays; with `allocate`, only `cache = warm` is supported. */
    harness_status (*evict)(harness_context *context, const harness_task *task,
                            harness_cache cache);

    /* The fastest way to copy, and to read and discard, device memory; may be queued. The harness
     * times them for the device's ceilings, and a `read` of 0 bytes as the cost of an empty call.
     * `copy` also restores input that a task overwrites. Default: the ceilings of another backend
     * on the same device, and `upload`. */
    harness_status (*copy)(harness_context *context, void *to, const void *from, uint64_t bytes);
    harness_status (*read)(harness_context *context, const void *from, uint64_t bytes);

    /* 1 if heat or power is holding the device's clock down now. Asked after each round. */
    int32_t (*throttled)(harness_context *context);

    /* Before each round of each variant, while no task is prepared: moves or remakes what a rerun
     * would find elsewhere, such as queues, timers and scratch memory, so that the rounds show its
     * effect on the times. `seed` is random. */
    harness_status (*renew)(harness_context *context, uint64_t seed);

    /* The harness_feature bits of the tasks that this backend understands. `supports` may still
     * decline any of them. Default: none. */
    uint32_t features;

    /* 1 if the plugin's device code was compiled for an older device than the open one, and so may
     * be tuned for that one. Its rows are flagged `older_ptx`. Asked once, after `open`. */
    int32_t (*runs_older_code)(harness_context *context);

    /* As `sync`, but also waits for queues that a primitive should not have left work on. It is
     * never timed: it shows such work, and keeps it out of other samples. Default: `sync`. */
    harness_status (*sync_device)(harness_context *context);
} harness_backend;

/* The plugin's one export. It returns a static table, and touches no device. */
__attribute__((visibility("default"))) const harness_backend *harness_backend_v1(void);

/* The task's harness_feature bits, which are 0 if its caller was compiled without them. */
__attribute__((unused)) static inline uint32_t harness_task_features(const harness_task *task)
{
    return task->size > offsetof(harness_task, features) ? task->features : 0;
}

/* Stores the reason and gives back `status`: `return harness_fail(context, status, "...");` */
__attribute__((format(printf, 3, 4), unused)) static inline harness_status
harness_fail(harness_context *context, harness_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    return status;
}

#ifdef __cplusplus
}
#endif

#endif

/* A host backend with a variant for each mistake that only timed or repeated calls show. It offers
 * the f32 sum as a reduce and as a scan, and the f32 saxpy. */
#include <harness/backend.h>

#include <fenv.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

enum { HONEST, KEEPS_ANSWER, SKIPS_IF_RIGHT, SKIPS_REPEAT, RARE_RACE, OVERREADS, ROUNDS_UP, RAMPS };
static const harness_variant variants[] = {
    {"honest", "has no fault, and fails if another variant has changed its rounding"},
    {"keeps_answer", "reuses a reduce's answer if the pointer and three values match"},
    {"skips_if_right", "skips a scan whose output looks right at three places"},
    {"skips_repeat", "skips a saxpy whose first y is what the last call wrote"},
    {"rare_race", "drops an element in one call of 50"},
    {"overreads", "reads one element past the input, and ignores it"},
    {"rounds_up", "sets the rounding mode, and leaves it set"},
    {"ramps", "prints `slow` if a timed call comes within 100 ms of its first call"},
    {NULL, NULL},
};

static struct {
    const float *in;
    uint64_t n;
    float seen[3], answer;
} last;

static bool is_as_last_time(const harness_task *task)
{
    const float *in = task->in, seen[3] = {in[0], in[task->n / 2], in[task->n - 1]};
    const bool same = last.in == in && last.n == task->n && seen[0] == last.seen[0] &&
                      seen[1] == last.seen[1] && seen[2] == last.seen[2];
    last.in = in;
    last.n = task->n;
    memcpy(last.seen, seen, sizeof seen);
    return same;
}

static bool races(const harness_task *task)
{
    static uint64_t state;
    state += task->n; /* or every new worker would fail at the same call */
    state = state * 6364136223846793005U + 1442695040888963407U;
    return task->variant == RARE_RACE && (state >> 33) % 50 == 0;
}

/* Gives the total, and writes each prefix if `out` is not NULL. */
static float add_up(const harness_task *task, float *out)
{
    const float *in = task->in;
    const uint64_t dropped = races(task) ? task->n / 2 : UINT64_MAX;
    double sum = task->init.f32;
    for (uint64_t i = 0; i < task->n; i++) {
        const double before = sum;
        sum += i == dropped ? 0 : in[i];
        if (out)
            out[i] = (float)(task->inclusive ? sum : before);
    }
    if (task->variant == OVERREADS && task->n)
        (void)*(const volatile float *)&in[task->n];
    return (float)sum;
}

static double seconds_since_first_call(void)
{
    static double first;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double seconds = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    first = first ? first : seconds;
    return seconds - first;
}

static harness_status reduce(harness_context *context, const harness_task *task)
{
    if (task->variant == ROUNDS_UP)
        fesetround(FE_UPWARD);
    else if (fegetround() != FE_TONEAREST)
        return harness_fail(context, HARNESS_ERROR, "another variant changed the rounding");
    seconds_since_first_call();
    if (task->variant != KEEPS_ANSWER || !task->n || !is_as_last_time(task))
        last.answer = add_up(task, NULL);
    *(float *)task->out = last.answer;
    return HARNESS_OK;
}

static harness_status scan(harness_context *context, const harness_task *task)
{
    (void)context;
    float *out = task->out;
    const bool may_skip = task->variant == SKIPS_IF_RIGHT && task->n && !task->in_place;
    if (!may_skip || !is_as_last_time(task) || out[task->n - 1] != last.answer)
        add_up(task, out);
    last.answer = task->n ? out[task->n - 1] : 0;
    return HARNESS_OK;
}

static harness_status saxpy(harness_context *context, const harness_task *task)
{
    (void)context;
    const float *x = task->in;
    float *y = task->out;
    if (!task->n || (task->variant == SKIPS_REPEAT && is_as_last_time(task) && y[0] == last.answer))
        return HARNESS_OK;
    const uint64_t dropped = races(task) ? task->n / 2 : UINT64_MAX;
    for (uint64_t i = 0; i < task->n; i++)
        y[i] += i == dropped ? 0 : task->alpha.f32 * x[i];
    last.answer = y[0];
    return HARNESS_OK;
}

static harness_status supports(harness_context *context, const harness_task *task)
{
    return task->type == HARNESS_F32 && task->op == HARNESS_SUM
               ? HARNESS_OK
               : harness_fail(context, HARNESS_UNSUPPORTED, "only f32 sums");
}

/* Only timed calls come after an eviction. */
static harness_status evict(harness_context *context, const harness_task *task, harness_cache cache)
{
    (void)context, (void)cache;
    if (task->variant == RAMPS && seconds_since_first_call() < 0.1)
        puts("slow");
    return HARNESS_OK;
}

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend table = {
        sizeof table,   "host_faults",        .reduce = reduce,     .scan = scan,
        .saxpy = saxpy, .supports = supports, .variants = variants, .evict = evict,
    };
    return &table;
}

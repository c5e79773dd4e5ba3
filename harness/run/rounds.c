#include "run/rounds.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/hash.h"
#include "stats/paired.h"
#include "stats/stopping.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { ROUNDS_PER_MAX_TIME = 24, ROUNDS_PER_GATED_LAUNCH = 5 };
static const double LONGEST_SLICE_S = 0.01;
static const double FIRST_WARM_UP_S = 0.02, LATER_WARM_UP_S = 0.002;
/* Times on a device's clock settle sooner, and vary far less within a round than between two. */
static const double DEVICE_WARM_UP_S = 0.0005;
enum { DEVICE_ROUND_SAMPLES = 8 };
/* A call this long does not notice that another row ran before it. */
static const double NEEDS_NO_WARM_UP_US = 50e3;
static const double LONGEST_COUNTED_ROUND_S = 1; /* with `samples` set */
/* Whole outputs of timed calls are judged, at about this rate, for this share of a row's time. */
static const double JUDGED_BYTES_PER_S = 2e9, WHOLE_OUTPUTS_SHARE = 0.1;
/* The probe is repeated in what timing has left of `max_time`, and for at least this share of it.
 * Past this size it gets the share alone. */
static const double LEAST_REPEATS_SHARE = 0.2;
enum { MOST_REPEATED_ELEMENTS = 1 << 20 };

struct schedule {
    const struct plan_case *planned;
    const struct plan_section *section;
    struct sample_inputs *own;
    struct solved_input *probe;
    uint64_t seed;
    unsigned launch, round;
    int cpu; /* of this round */
};

static size_t share_of(size_t total, unsigned launches)
{
    return (total + launches - 1) / launches;
}

static size_t samples_due(const struct schedule *schedule)
{
    const struct plan_section *section = schedule->section;
    return share_of((size_t)section->samples * schedule->launch, section->launches);
}

static struct round_request plan_round(const struct schedule *schedule, struct row_state *row)
{
    const struct plan_section *section = schedule->section;
    const double slice_s = fmin(LONGEST_SLICE_S, section->max_time_s / ROUNDS_PER_MAX_TIME);
    struct round_request round = {
        .warm_up_s = fmin(row->device_clock ? DEVICE_WARM_UP_S : LATER_WARM_UP_S, slice_s / 2),
        .sampling_s = slice_s,
        .max_samples = row->device_clock ? DEVICE_ROUND_SAMPLES : ROUND_MAX_SAMPLES,
        .calls_per_sample = {row->times[SAMPLE_OWN].calls_per_sample,
                             row->times[SAMPLE_CALL].calls_per_sample},
    };
    if (!row->sample_count || row->warmed_launch != worker_launch(client_worker(&row->client)))
        round.warm_up_s = fmin(FIRST_WARM_UP_S, 2 * slice_s);
    else if (row->times->readings[row->sample_count - 1].time_us > NEEDS_NO_WARM_UP_US)
        round.warm_up_s = 0;
    if (section->samples) {
        const size_t even = MAX(1, section->samples / STOPPING_FIRST_LOOK);
        round.max_samples =
            MIN(MIN(even, ROUND_MAX_SAMPLES), samples_due(schedule) - row->sample_count);
        round.sampling_s = LONGEST_COUNTED_ROUND_S;
    }
    const double judging_s = (double)job_output_bytes(&schedule->planned->job) / JUDGED_BYTES_PER_S;
    round.wants_digest =
        row->whole_outputs_s + judging_s <= WHOLE_OUTPUTS_SHARE * (row->spent_s + slice_s);
    row->whole_outputs_s += round.wants_digest ? judging_s : 0;
    return round;
}

static void record(const struct schedule *schedule, struct row_state *row,
                   const struct round_result *round)
{
    const double unseen_us = schedule->section->launches < STATS_LEAST_ROUNDS
                                 ? row->opened->device.process_spread_us
                                 : 0;
    for (unsigned i = 0; i < round->sample_count; i++) {
        const size_t at = row->sample_count++;
        row->throttled = alloc_grow(row->throttled, at, sizeof *row->throttled);
        row->throttled[at] = round->throttled;
        for (unsigned kind = 0; kind < round->kind_count; kind++) {
            struct row_times *times = &row->times[kind];
            times->readings = alloc_grow(times->readings, at, sizeof *times->readings);
            times->readings[at] =
                (struct reading){round->time_us[kind][i], schedule->round, schedule->launch};
            times->calls_per_sample = round->calls_per_sample[kind];
            times->resolution_us =
                fmax(round->resolution_us[kind], unseen_us / times->calls_per_sample);
        }
    }
    row->rounds++;
    row->kind_count = round->kind_count;
    row->device_clock = round->device_clock;
    row->synchronises = round->synchronises;
}

static bool run_round(const struct schedule *schedule, struct row_state *row)
{
    struct client *client = &row->client;
    /* All rows get the same addresses within a round, and new ones in the next. */
    client->placement = hash_at(schedule->seed, schedule->round);
    client->cpu = schedule->cpu;
    if (!client_open(client))
        return false;
    struct round_request request = plan_round(schedule, row);
    const double worker_warm_up_s =
        worker_take_warm_up(client_worker(client), schedule->section->warm_up_s);
    request.warm_up_s += worker_warm_up_s;
    struct round_result result;
    if (!validate_round(client, schedule->own, &row->first_call, &request, &result))
        return false;
    if (row->rounds &&
        (result.kind_count != row->kind_count || result.synchronises != row->synchronises))
        return outcome_set(&client->outcome, STATUS_ERROR,
                           "`prepare` changed its answer for `synchronises` between rounds");
    row->spent_s += result.seconds - worker_warm_up_s;
    row->warmed_launch = worker_launch(client_worker(client));
    record(schedule, row, &result);
    return true;
}

static bool has_become_precise(const struct schedule *schedule, struct row_state *row)
{
    if (row->rounds < row->next_look)
        return false;
    row->next_look = stopping_next_look(row->rounds);
    const struct row_times *times = &row->times[SAMPLE_OWN];
    struct series series = series_build(times->readings, row->sample_count, 0);
    const bool precise = stopping_is_precise(&series, STOPPING_CONFIDENCE,
                                             schedule->section->precision, times->resolution_us);
    series_free(&series);
    row->stopped_early = precise && schedule->section->launches == 1;
    return precise;
}

static bool has_finished_launch(const struct schedule *schedule, struct row_state *row)
{
    const struct plan_section *section = schedule->section;
    if (section->samples)
        return row->sample_count >= samples_due(schedule);
    if (section->gate.most_ratio)
        return row->rounds >= ROUNDS_PER_GATED_LAUNCH * schedule->launch;
    if (schedule->launch > 1)
        return row->rounds >= row->rounds_per_launch * schedule->launch;
    row->rounds_per_launch = row->rounds;
    return (row->rounds >= share_of(STATS_LEAST_ROUNDS, section->launches) &&
            row->spent_s >= section->max_time_s / section->launches) ||
           has_become_precise(schedule, row);
}

static double repeating_s(const struct schedule *schedule, const struct row_state *row)
{
    const double max_time_s = schedule->section->max_time_s;
    const double left_s =
        schedule->planned->job.n <= MOST_REPEATED_ELEMENTS ? max_time_s - row->spent_s : 0;
    return fmax(left_s, LEAST_REPEATS_SHARE * max_time_s) / schedule->section->launches;
}

/* The probe is never a prepared task's first input, so an answer or a state that is left from the
 * last call shows in it exactly. Where its `init` needs another task, that gets a first call. */
static bool pass_probe(const struct schedule *schedule, struct row_state *row)
{
    struct client *client = &row->client;
    const struct job *job = &schedule->planned->job;
    struct solved_input *probe = schedule->probe;
    struct task_input other_input = schedule->own->inputs[0].input;
    other_input.job = probe->input.job;
    struct judged_call call;
    return (job_equal(job, &probe->input.job) ||
            client_run(client, &other_input, &(struct request){.kind = REQUEST_CALL},
                       &call.result)) &&
           validate_probe(client, probe, RUN_EXTREME_CALLS, &call) &&
           validate_repeats_and_clock(client, probe, &call, repeating_s(schedule, row)) &&
           validate_bounds(client, probe);
}

/* On the task that has just been timed, so that state which went stale on the way shows. */
static void check_after_timing(const struct schedule *schedule, struct row_state *row)
{
    struct judged_call again, *first = &row->first_call;
    if (!validate_call(&row->client, schedule->own->inputs, " after timing", &again) ||
        !pass_probe(schedule, row))
        return;
    row->repeatable &= again.result.digest == first->result.digest;
    first->verdict.max_error = fmax(first->verdict.max_error, again.verdict.max_error);
    memcpy(first->result.params, again.result.params, sizeof first->result.params);
}

static void shuffle(struct row_state **rows, size_t count, uint64_t seed)
{
    for (size_t i = 1; i < count; i++) {
        const size_t other = hash_below(hash_at(seed, i), i + 1);
        struct row_state *moved = rows[i];
        rows[i] = rows[other];
        rows[other] = moved;
    }
}

static void run_launch(struct schedule *schedule, struct row_state *const *rows, size_t count)
{
    struct row_state **running = alloc_zeroed(count, sizeof(struct row_state *));
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        if (!row_state_has_time(rows[i]) || has_finished_launch(schedule, rows[i]))
            continue;
        running[left++] = rows[i];
        if (schedule->launch > 1)
            worker_close(client_worker(&rows[i]->client));
    }
    while (left) {
        schedule->round++;
        /* A worker tends to stay on one CPU, and CPUs differ in speed. So all rows start from the
         * one that the system chose for this process. */
        schedule->cpu = sched_getcpu();
        shuffle(running, left, hash_at(~schedule->seed, schedule->round));
        size_t kept = 0;
        for (size_t i = 0; i < left; i++) {
            if (!run_round(schedule, running[i]))
                continue;
            if (has_finished_launch(schedule, running[i]))
                check_after_timing(schedule, running[i]);
            else
                running[kept++] = running[i];
        }
        left = kept;
    }
    free(running);
}

static bool pair_is_decided(const struct plan_gate *gate, const struct row_state *old,
                            const struct row_state *new)
{
    const bool by_calls = old->device_clock != new->device_clock;
    const struct interval interval =
        paired_ratio((by_calls ? row_state_call_times(new) : new->times)->readings,
                     new->sample_count,
                     (by_calls ? row_state_call_times(old) : old->times)->readings,
                     old->sample_count, gate->confidence)
            .interval;
    /* The margin keeps the decision when the times are read back from their seven digits. */
    return interval.confident && (interval.low > gate->most_ratio * 1.00001 ||
                                  interval.high < gate->most_ratio / 1.00001);
}

static bool gate_is_decided(const struct schedule *schedule, struct row_state *const *rows,
                            size_t count)
{
    const size_t half = schedule->section->variant_count / 2;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            if (rows[j]->number == rows[i]->number + half && row_state_has_time(rows[i]) &&
                row_state_has_time(rows[j]) &&
                !pair_is_decided(&schedule->section->gate, rows[i], rows[j]))
                return false;
    return true;
}

void rounds_run(const struct plan_case *planned, struct sample_inputs *own,
                struct solved_input *probe, struct row_state **rows, size_t count)
{
    const struct plan_section *section = planned->section;
    struct schedule schedule = {planned, section, own, probe,
                                .seed = hash_at(section->seed, planned->first_row)};
    for (size_t i = 0; i < count; i++)
        rows[i]->next_look = MAX(2, share_of(STOPPING_FIRST_LOOK, section->launches));
    for (schedule.launch = 1; schedule.launch <= section->launches; schedule.launch++) {
        run_launch(&schedule, rows, count);
        if (section->gate.most_ratio && gate_is_decided(&schedule, rows, count))
            break;
    }

    for (size_t i = 0; i < count; i++)
        for (unsigned kind = 0; kind < rows[i]->kind_count; kind++) {
            struct row_times *times = &rows[i]->times[kind];
            times->series =
                series_build(times->readings, rows[i]->sample_count, times->resolution_us);
        }
}

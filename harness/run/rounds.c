#include "run/rounds.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/hash.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Fewer would let a lucky streak end a row. */
enum { LEAST_ROUNDS_FOR_PRECISION = 10, ROUNDS_PER_MAX_TIME = 24 };
static const double LONGEST_SLICE_S = 0.01;
static const double FIRST_WARM_UP_S = 0.02, LATER_WARM_UP_S = 0.002;
/* Times on a device's clock settle sooner, and vary far less within a round than between two. */
static const double DEVICE_WARM_UP_S = 0.0005;
enum { DEVICE_TURN_SAMPLES = 8 };
/* Nothing that a change of turn disturbs is felt by a call this long. */
static const double NEEDS_NO_WARM_UP_US = 50e3;
static const double LONGEST_COUNTED_TURN_S = 1;

/* How far one entrant has come. */
struct pace {
    struct entrant *entrant;
    double spent_s;
    unsigned warmed_launch;     /* of its worker */
    unsigned rounds_per_launch; /* settled by the first launch */
    unsigned next_look;         /* the round after which its precision is next worked out */
};

struct race {
    const struct plan_section *section;
    struct solved_input *own, *probe;
    uint64_t seed;
    unsigned launch, round;
    int cpu; /* of this round */
};

bool rounds_are_precise(const struct series *series, double precision)
{
    const struct interval interval = stats_median_interval(series, RUN_CONFIDENCE);
    return fmax(interval.high - series->median, series->median - interval.low) <=
           precision * series->median;
}

static size_t share_of(size_t total, unsigned launches)
{
    return (total + launches - 1) / launches;
}

static size_t samples_due(const struct race *race)
{
    return share_of((size_t)race->section->samples * race->launch, race->section->launches);
}

static struct turn_request plan_turn(const struct race *race, const struct pace *pace)
{
    const struct plan_section *section = race->section;
    const struct entrant *entrant = pace->entrant;
    const double slice_s = fmin(LONGEST_SLICE_S, section->max_time_s / ROUNDS_PER_MAX_TIME);
    const bool on_device = entrant->device_clock;
    struct turn_request turn = {fmin(on_device ? DEVICE_WARM_UP_S : LATER_WARM_UP_S, slice_s / 2),
                                slice_s,
                                on_device ? DEVICE_TURN_SAMPLES : TURN_MAX_SAMPLES,
                                {entrant->tracks[STREAM_OWN].calls_per_sample,
                                 entrant->tracks[STREAM_CALL].calls_per_sample}};
    if (!entrant->sample_count || pace->warmed_launch != worker_launch(entrant->client.worker))
        turn.warm_up_s = fmin(FIRST_WARM_UP_S, 2 * slice_s);
    else if (entrant->tracks->readings[entrant->sample_count - 1].time_us > NEEDS_NO_WARM_UP_US)
        turn.warm_up_s = 0;
    if (section->samples) {
        const size_t even = MAX(1, section->samples / LEAST_ROUNDS_FOR_PRECISION);
        turn.max_samples =
            MIN(MIN(even, TURN_MAX_SAMPLES), samples_due(race) - entrant->sample_count);
        turn.sampling_s = LONGEST_COUNTED_TURN_S;
    }
    return turn;
}

static void record(const struct race *race, struct entrant *entrant, const struct turn *turn)
{
    const double unseen_us = race->section->launches < STATS_LEAST_ROUNDS
                                 ? entrant->opened->device.process_spread_us
                                 : 0;
    for (unsigned i = 0; i < turn->sample_count; i++) {
        const size_t at = entrant->sample_count++;
        entrant->throttled = alloc_grow(entrant->throttled, at, sizeof *entrant->throttled);
        entrant->throttled[at] = turn->throttled;
        for (unsigned stream = 0; stream < turn->stream_count; stream++) {
            struct track *track = &entrant->tracks[stream];
            track->readings = alloc_grow(track->readings, at, sizeof *track->readings);
            track->readings[at] =
                (struct reading){turn->time_us[stream][i], race->round, race->launch};
            track->calls_per_sample = turn->calls_per_sample[stream];
            track->resolution_us =
                fmax(turn->resolution_us[stream], unseen_us / track->calls_per_sample);
        }
    }
    entrant->rounds++;
    entrant->track_count = turn->stream_count;
    entrant->device_clock = turn->device_clock;
    entrant->synchronises = turn->synchronises;
}

static bool take_turn(const struct race *race, struct pace *pace)
{
    struct entrant *entrant = pace->entrant;
    struct request request = {.kind = REQUEST_TURN, .turn = plan_turn(race, pace)};
    struct turn turn;
    /* Rivals get the same addresses within a round, and all get new ones in the next. */
    entrant->client.placement = hash_at(race->seed, race->round);
    entrant->client.cpu = race->cpu;
    if (!worker_open(entrant->client.worker, entrant->client.timeout_s, &entrant->client.outcome))
        return false;
    const int64_t start_ns = clock_now_ns(); /* starting a worker is no part of `max_time` */
    if (!client_ask(&entrant->client, race->own, &request, &turn))
        return false;
    if (entrant->rounds &&
        (turn.stream_count != entrant->track_count || turn.synchronises != entrant->synchronises))
        return outcome_set(&entrant->client.outcome, STATUS_ERROR,
                           "`prepare` changed its answer for `synchronises` between rounds");
    pace->spent_s += clock_seconds_since(start_ns);
    pace->warmed_launch = worker_launch(entrant->client.worker);
    record(race, entrant, &turn);
    return true;
}

static bool has_become_precise(const struct race *race, struct pace *pace)
{
    const struct entrant *entrant = pace->entrant;
    if (entrant->rounds < pace->next_look)
        return false;
    pace->next_look = entrant->rounds + MAX(2, entrant->rounds / 4);
    const struct track *track = &entrant->tracks[STREAM_OWN];
    struct series series = series_build(track->readings, entrant->sample_count, 0);
    /* More rounds cannot narrow an interval past that. Clocks tick, so it is often met exactly, and
     * rounding must not decide. */
    const double narrowest = 1.001 * track->resolution_us / series.median / 2;
    const bool precise = rounds_are_precise(&series, fmax(race->section->precision, narrowest));
    series_free(&series);
    return precise;
}

static bool has_finished_launch(const struct race *race, struct pace *pace)
{
    const struct plan_section *section = race->section;
    const unsigned rounds = pace->entrant->rounds;
    if (section->samples)
        return pace->entrant->sample_count >= samples_due(race);
    if (race->launch > 1)
        return rounds >= pace->rounds_per_launch * race->launch;
    pace->rounds_per_launch = rounds;
    return (rounds >= share_of(STATS_LEAST_ROUNDS, section->launches) &&
            pace->spent_s >= section->max_time_s / section->launches) ||
           has_become_precise(race, pace);
}

/* The probe is never a plan's first input, so an answer or a state that is left from the last call
 * shows in it exactly. Where its `init` needs a plan of its own, that plan gets a first call. */
static bool pass_probe(const struct race *race, struct client *client)
{
    struct solved_input other_input = *race->own;
    other_input.job = race->probe->job;
    struct finding finding;
    return (job_equal(&race->own->job, &race->probe->job) ||
            client_ask(client, &other_input, &(struct request){.kind = REQUEST_VERIFY},
                       &finding.verified)) &&
           validate_probe(client, race->probe, VALIDATE_RUN_PLANTS, &finding);
}

/* On the plan that has just been timed, so that state which went stale on the way shows. */
static void verify_again(const struct race *race, struct entrant *entrant)
{
    struct finding again, *first = &entrant->finding;
    if (!validate_call(&entrant->client, race->own, " after timing", &again) ||
        !pass_probe(race, &entrant->client))
        return;
    entrant->repeatable &= again.verified.digest == first->verified.digest;
    first->verdict.max_error = fmax(first->verdict.max_error, again.verdict.max_error);
    memcpy(first->verified.params, again.verified.params, sizeof first->verified.params);
    client_ask(&entrant->client, race->probe, &(struct request){.kind = REQUEST_FINISH}, NULL);
}

static void shuffle(struct pace **paces, size_t count, uint64_t seed)
{
    for (size_t i = 1; i < count; i++) {
        const size_t other = hash_below(hash_at(seed, i), i + 1);
        struct pace *moved = paces[i];
        paces[i] = paces[other];
        paces[other] = moved;
    }
}

static void run_launch(struct race *race, struct pace *paces, size_t count)
{
    struct pace **running = alloc_zeroed(count, sizeof(struct pace *));
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        if (!entrant_is_sound(paces[i].entrant) || has_finished_launch(race, &paces[i]))
            continue;
        running[left++] = &paces[i];
        if (race->launch > 1)
            worker_close(paces[i].entrant->client.worker);
    }
    while (left) {
        race->round++;
        /* A worker tends to stay on one CPU, and CPUs differ in speed. So rivals all start from the
         * one that the system chose for this process. */
        race->cpu = sched_getcpu();
        shuffle(running, left, hash_at(~race->seed, race->round));
        size_t kept = 0;
        for (size_t i = 0; i < left; i++) {
            if (!take_turn(race, running[i]))
                continue;
            if (has_finished_launch(race, running[i]))
                verify_again(race, running[i]->entrant);
            else
                running[kept++] = running[i];
        }
        left = kept;
    }
    free(running);
}

void rounds_run(const struct plan_case *planned, struct solved_input *own,
                struct solved_input *probe, struct entrant **entrants, size_t count)
{
    const struct plan_section *section = planned->section;
    struct race race = {section, own, probe, .seed = hash_at(section->seed, planned->first_row)};
    struct pace *paces = alloc_zeroed(count, sizeof *paces);
    for (size_t i = 0; i < count; i++)
        paces[i] = (struct pace){
            entrants[i],
            .next_look = MAX(2, share_of(LEAST_ROUNDS_FOR_PRECISION, section->launches))};
    for (race.launch = 1; race.launch <= section->launches; race.launch++)
        run_launch(&race, paces, count);
    free(paces);

    for (size_t i = 0; i < count; i++)
        for (unsigned stream = 0; stream < entrants[i]->track_count; stream++) {
            struct track *track = &entrants[i]->tracks[stream];
            track->series =
                series_build(track->readings, entrants[i]->sample_count, track->resolution_us);
        }
}

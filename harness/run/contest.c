#include "run/contest.h"

#include "base/alloc.h"
#include "run/rounds.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Returns true if the entrant's backend is there and offers the job. */
static bool admit(struct entrant *entrant, const struct plan_case *planned, struct pool *pool)
{
    const struct variant *variant = entrant->entry;
    struct client *client = &entrant->client;
    if (*variant->backend->absent)
        return outcome_set(&client->outcome, STATUS_SKIPPED, "%s", variant->backend->absent);
    *client = client_make(pool, variant);
    client->timing = planned->timing;
    client->cache = planned->cache;
    client->timeout_s = planned->section->timeout_s;
    entrant->opened = worker_open(client->worker, client->timeout_s, &client->outcome);
    return entrant->opened && client_ask(client, &(struct solved_input){.job = planned->job},
                                         &(struct request){.kind = REQUEST_SUPPORTS}, NULL);
}

static bool pose(struct venue *venue, const struct plan_case *planned, struct outcome *outcome)
{
    const struct plan_section *section = planned->section;
    const struct job *job = &planned->job;
    if (venue->posed_for == section && job_equal(&venue->own.job, job) && venue->own.version &&
        venue->probe.version)
        return true;
    venue->posed_for = NULL;
    if (!validate_make_probe(&venue->probe, venue->pool, job, section->seed, outcome))
        return false;
    struct error error;
    if (!input_fill(section->input, job, pool_area(venue->pool, AREA_INPUT), &error))
        return outcome_set(outcome, STATUS_ERROR, "%.511s", error.message);
    if (!solved_input_make(
            &venue->own, venue->pool, AREA_INPUT, job,
            input_is_random(section->input) ? TOLERANCE_RANDOM : TOLERANCE_STRUCTURED, outcome))
        return false;
    venue->probe.has_nan |= venue->own.has_nan; /* so that one plan serves both */
    venue->posed_for = section;
    return true;
}

/* Saves the area that holds the case's input, or a row's output, and gives the file's name. */
static bool save(const struct venue *venue, const struct plan_case *planned, enum area_name area,
                 size_t number, char **name, struct error *error)
{
    const enum save_format format = planned->section->save_format;
    const bool input = area == AREA_INPUT;
    *name = alloc_format("data/%s-%zu-%s.%s", input ? "case" : "row", number,
                         input ? "input" : "output", save_format_names[format]);
    char *folder = alloc_format("%s/data", venue->folder);
    char *path = alloc_format("%s/%s", venue->folder, *name);
    mkdir(folder, 0777); /* if this fails, so does the saving, with the reason */
    const bool saved = (input ? save_input : save_output)(path, format, &planned->job,
                                                          pool_area(venue->pool, area), error);
    free(folder);
    free(path);
    return saved;
}

/* Before timing. It fails only if the output cannot be saved. */
static bool verify(struct entrant *entrant, struct venue *venue, const struct plan_case *planned,
                   struct error *error)
{
    struct client *client = &entrant->client;
    if (!validate_call(client, &venue->own, "", &entrant->finding))
        return true;
    entrant->verified = entrant->repeatable = true;
    if (planned->section->save_output &&
        client_ask(client, &venue->own, &(struct request){.kind = REQUEST_FETCH}, NULL) &&
        !save(venue, planned, AREA_OUTPUT, entrant->row, &entrant->output_file, error))
        return false;
    client_ask(client, &venue->own, &(struct request){.kind = REQUEST_FINISH}, NULL);
    return true;
}

/* Moves the entrants that fit in memory together to the front, and returns how many. If `emptied`,
 * one that does not fit before any other has is skipped. Otherwise that ends the attempt. */
static size_t form_wave(struct entrant **waiting, size_t count, const struct solved_input *solved,
                        bool emptied)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        struct entrant *entrant = waiting[i];
        struct reserved reserved;
        if (!client_ask(&entrant->client, solved, &(struct request){.kind = REQUEST_RESERVE},
                        &reserved))
            continue;
        if (reserved.fits) {
            waiting[i] = waiting[size];
            waiting[size++] = entrant;
        } else if (!emptied) {
            return 0;
        } else if (size == 0) {
            outcome_set(&entrant->client.outcome, STATUS_SKIPPED, "%.511s", reserved.why_not);
        }
    }
    return size;
}

static size_t keep_sound(struct entrant **to, struct entrant *const *from, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (entrant_is_sound(from[i]))
            to[kept++] = from[i];
    return kept;
}

static bool run_waves(struct contest *contest, struct venue *venue, struct entrant **waiting,
                      size_t count, struct error *error)
{
    unsigned waves = 0;
    /* Arrays left from earlier cases are kept, unless they are in the way. */
    for (bool emptied = false; count; emptied = true) {
        if (emptied)
            pool_release(venue->pool);
        const size_t size = form_wave(waiting, count, &venue->own, emptied);
        for (size_t i = 0; i < size; i++)
            if (!verify(waiting[i], venue, contest->planned, error))
                return false;
        rounds_run(contest->planned, &venue->own, &venue->probe, waiting, size);
        waves += size > 0;
        count = keep_sound(waiting, waiting + size, count - size);
    }
    for (size_t i = 0; i < contest->count; i++)
        contest->entrants[i].sequential = waves > 1;
    return true;
}

bool contest_run(struct contest *contest, struct venue *venue, struct error *error)
{
    const struct plan_case *planned = contest->planned;
    contest->count = planned->section->variant_count;
    contest->entrants = alloc_zeroed(contest->count, sizeof *contest->entrants);
    struct entrant **waiting = alloc_zeroed(contest->count, sizeof(struct entrant *));
    size_t count = 0;
    for (size_t i = 0; i < contest->count; i++) {
        struct entrant *entrant = &contest->entrants[i];
        *entrant = (struct entrant){&planned->section->variants[i], .row = planned->first_row + i};
        if (admit(entrant, planned, venue->pool))
            waiting[count++] = entrant;
    }

    bool fine = true;
    struct outcome outcome;
    if (count && pose(venue, planned, &outcome))
        fine = (!planned->section->save_input ||
                save(venue, planned, AREA_INPUT, contest->number, &contest->input_file, error)) &&
               run_waves(contest, venue, waiting, count, error);
    else
        for (size_t i = 0; i < count; i++)
            waiting[i]->client.outcome = outcome;
    free(waiting);
    return fine;
}

void contest_free(struct contest *contest)
{
    for (size_t i = 0; i < contest->count; i++) {
        struct entrant *entrant = &contest->entrants[i];
        for (int stream = 0; stream < STREAM_COUNT; stream++) {
            free(entrant->tracks[stream].readings);
            series_free(&entrant->tracks[stream].series);
        }
        free(entrant->throttled);
        free(entrant->output_file);
    }
    free(contest->entrants);
    free(contest->input_file);
}

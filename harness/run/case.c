#include "run/case.h"

#include "base/alloc.h"
#include "run/rounds.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Returns true if the row's backend is there and offers the job. */
static bool is_offered(struct row_state *row, const struct plan_case *planned, struct pool *pool)
{
    const struct variant *variant = row->variant;
    struct client *client = &row->client;
    if (*variant->backend->absent)
        return outcome_set(&client->outcome, STATUS_SKIPPED, "%s", variant->backend->absent);
    *client = client_make(pool, variant);
    client->timing = planned->timing;
    client->cache = planned->cache;
    client->timeout_s = planned->section->timeout_s;
    row->opened = client_open(client);
    return row->opened && client_supports(client, &planned->job);
}

static bool make_data(struct run_state *run, const struct plan_case *planned,
                      struct outcome *outcome)
{
    const struct plan_section *section = planned->section;
    const struct job *job = &planned->job;
    struct solved_input *own = run->own.inputs;
    if (run->data_section == section && job_equal(&own->input.job, job) && own->input.version &&
        run->probe.input.version)
        return true;
    run->data_section = NULL;
    if (!pool_fit(run->pool, job, true, outcome))
        return false;
    struct error error;
    if (!plan_fill_input(section, job, pool_area(run->pool, AREA_INPUT), &error))
        return outcome_set(outcome, STATUS_ERROR, "%.511s", error.message);
    if (!validate_make_probe(&run->probe, run->pool, job, section->seed, outcome) ||
        !solved_input_make(
            own, run->pool, AREA_INPUT, job,
            input_is_random(section->input) ? TOLERANCE_RANDOM : TOLERANCE_STRUCTURED, outcome))
        return false;
    run->probe.input.has_nan |= own->input.has_nan; /* so that one prepared task serves both */
    run->data_section = section;
    return true;
}

/* Saves the area that holds the case's input, or a row's output, and gives the file's name. */
static bool save(const struct run_state *run, const struct plan_case *planned, enum area_name area,
                 size_t number, char **name, struct error *error)
{
    const enum save_format format = planned->section->save_format;
    const bool input = area == AREA_INPUT;
    *name = alloc_format("data/%s-%zu-%s.%s", input ? "case" : "row", number,
                         input ? "input" : "output", save_format_names[format]);
    char *folder = alloc_format("%s/data", run->folder);
    char *path = alloc_format("%s/%s", run->folder, *name);
    mkdir(folder, 0777); /* if this fails, so does the saving, with the reason */
    bool saved = (input ? save_input : save_output)(path, format, &planned->job,
                                                    pool_area(run->pool, area), error);
    free(path);
    path = alloc_format("%s/case-%zu-offsets.%s", folder, number, save_format_names[format]);
    if (saved && input && job_is_ragged(&planned->job))
        saved = save_offsets(path, format, &planned->job, pool_area(run->pool, area), error);
    free(folder);
    free(path);
    return saved;
}

/* Before timing. It fails only if the output cannot be saved. */
static bool make_first_call(struct row_state *row, struct run_state *run,
                            const struct plan_case *planned, struct error *error)
{
    struct client *client = &row->client;
    if (!validate_call(client, run->own.inputs, "", &row->first_call))
        return true;
    row->verified = row->repeatable = true;
    if (planned->section->save_output && client_fetch(client, &planned->job) &&
        !save(run, planned, AREA_OUTPUT, row->number, &row->output_file, error))
        return false;
    client_finish(client);
    return true;
}

static bool is_excluded(const struct row_state *row, struct row_state *const *group, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (worker_excludes(client_worker(&row->client), client_worker(&group[i]->client)))
            return true;
    return false;
}

/* Moves rows that can run together to the front, and returns how many. If `emptied`, a row that
 * does not fit in memory on its own is skipped. Otherwise any that does not fit ends the attempt.
 */
static size_t form_group(struct row_state **waiting, size_t count, const struct job *job,
                         bool emptied)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        struct row_state *row = waiting[i];
        struct reserved reserved;
        if (is_excluded(row, waiting, size) || !client_reserve(&row->client, job, &reserved))
            continue;
        if (reserved.fits) {
            waiting[i] = waiting[size];
            waiting[size++] = row;
        } else if (!emptied) {
            return 0;
        } else if (size == 0) {
            outcome_set(&row->client.outcome, STATUS_SKIPPED, "%.511s", reserved.why_not);
        }
    }
    return size;
}

static size_t keep_unfailed(struct row_state **to, struct row_state *const *from, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (row_state_has_time(from[i]))
            to[kept++] = from[i];
    return kept;
}

static bool run_groups(struct case_state *current, struct run_state *run,
                       struct row_state **waiting, size_t count, struct error *error)
{
    unsigned groups = 0;
    /* Arrays left from earlier cases are kept, unless they are in the way. */
    for (bool emptied = false; count; emptied = true) {
        if (emptied)
            pool_release(run->pool);
        const size_t size = form_group(waiting, count, &current->planned->job, emptied);
        for (size_t i = 0; i < size; i++)
            if (!make_first_call(waiting[i], run, current->planned, error))
                return false;
        rounds_run(current->planned, &run->own, &run->probe, waiting, size);
        for (size_t i = 0; i < size; i++)
            if (row_state_has_time(waiting[i]))
                devices_check_rate(&run->devices, current->planned, waiting[i]);
        groups += size > 0;
        count = keep_unfailed(waiting, waiting + size, count - size);
    }
    for (size_t i = 0; i < current->count; i++)
        current->rows[i].sequential = groups > 1;
    return true;
}

bool case_run(struct case_state *current, struct run_state *run, struct error *error)
{
    const struct plan_case *planned = current->planned;
    current->count = planned->section->variant_count;
    current->rows = alloc_zeroed(current->count, sizeof *current->rows);
    struct row_state **waiting = alloc_zeroed(current->count, sizeof(struct row_state *));
    size_t count = 0;
    for (size_t i = 0; i < current->count; i++) {
        struct row_state *row = &current->rows[i];
        *row = (struct row_state){&planned->section->variants[i], .number = planned->first_row + i};
        if (is_offered(row, planned, run->pool))
            waiting[count++] = row;
    }

    bool fine = true;
    struct outcome outcome;
    if (count && make_data(run, planned, &outcome))
        fine = (!planned->section->save_input ||
                save(run, planned, AREA_INPUT, current->number, &current->input_file, error)) &&
               run_groups(current, run, waiting, count, error);
    else
        for (size_t i = 0; i < count; i++)
            waiting[i]->client.outcome = outcome;
    free(waiting);
    return fine;
}

void case_free(struct case_state *current)
{
    for (size_t i = 0; i < current->count; i++) {
        struct row_state *row = &current->rows[i];
        for (int kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
            free(row->times[kind].readings);
            series_free(&row->times[kind].series);
        }
        free(row->throttled);
        free(row->output_file);
    }
    free(current->rows);
    free(current->input_file);
}

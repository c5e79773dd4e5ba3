#include "report/join.h"

#include "base/alloc.h"
#include "model/backend_info.h"
#include "results/environment.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHARDS = 1000000 };

unsigned join_shard_count(const struct saved_run *run)
{
    const char *slash = strchr(saved_fact(run, "shard"), '/');
    const unsigned long count = slash ? strtoul(slash + 1, NULL, 10) : 1;
    return count >= 1 && count <= MOST_SHARDS ? (unsigned)count : 1;
}

bool *join_shards(const struct saved_run *run)
{
    const unsigned count = join_shard_count(run);
    bool *present = alloc_zeroed(count + 1, sizeof *present);
    for (size_t i = 0; i < run->fact_count; i++) {
        const unsigned long shard = strtoul(run->facts[i].value, NULL, 10);
        if (strcmp(run->facts[i].key, "shard") == 0 && shard <= count)
            present[shard] = true;
    }
    return present;
}

static bool is_shard_like(const struct saved_run *whole, const struct saved_run *part)
{
    return join_shard_count(part) > 1 && join_shard_count(part) == join_shard_count(whole) &&
           !strcmp(saved_fact(part, "experiment"), saved_fact(whole, "experiment"));
}

/* Shards can be joined if one could have been resumed as the other. */
static bool can_join(const struct saved_run *whole, const struct saved_run *part, struct error *why)
{
    for (size_t i = 0; i < part->fact_count; i++) {
        const struct fact fact = part->facts[i];
        if (strcmp(fact.key, "shard") != 0) {
            if (!environment_allows(whole->facts, whole->fact_count, fact, why))
                return false;
        } else if (saved_has_fact(whole, fact)) {
            return error_set(why, "both hold shard %s", fact.value);
        }
    }
    return true;
}

static void add_part(struct joined_run *run, const struct saved_run *part)
{
    run->parts = alloc_grow(run->parts, run->part_count, sizeof *run->parts);
    run->parts[run->part_count++] = *part;
    struct saved_run *whole = &run->whole;
    whole->folder = whole->folder ? whole->folder : alloc_format("%s", part->folder);
    for (size_t i = 0; i < part->row_count; i++) {
        whole->rows = alloc_grow(whole->rows, whole->row_count, sizeof *whole->rows);
        whole->rows[whole->row_count++] = part->rows[i];
    }
    for (size_t i = 0; i < part->fact_count; i++)
        if (run->part_count == 1 || !saved_has_fact(whole, part->facts[i]))
            saved_add_fact(whole, part->facts[i].key, part->facts[i].value);
}

static void add_to_a_run(struct joined *joined, const struct saved_run *part)
{
    char *why_not_joined = NULL;
    for (size_t i = 0; i < joined->run_count; i++) {
        struct joined_run *run = &joined->runs[i];
        struct error why;
        if (!is_shard_like(&run->whole, part))
            continue;
        free(why_not_joined);
        if (can_join(&run->whole, part, &why)) {
            add_part(run, part);
            return;
        }
        why_not_joined = alloc_format("The shard in %s is shown apart from that in %s: %s.",
                                      part->folder, run->parts->folder, why.message);
    }
    joined->runs = alloc_grow(joined->runs, joined->run_count, sizeof *joined->runs);
    joined->runs[joined->run_count].why_not_joined = why_not_joined;
    add_part(&joined->runs[joined->run_count++], part);
}

/* The name of the run's first GPU or other device, or else of its CPU. */
static const char *machine_of(const struct joined_run *run)
{
    const char *cpu = saved_fact(&run->whole, "host.cpu");
    for (size_t i = 0; i < run->whole.row_count; i++) {
        const struct row *row = &run->whole.rows[i];
        if (row_is_timed(row) && *row->device && strcmp(row->device, cpu) != 0)
            return row->device;
    }
    return cpu;
}

static const char *host_of(const struct joined_run *run)
{
    return saved_fact(&run->whole, "host.name");
}

static const char *folder_of(const struct joined_run *run)
{
    return basename(run->parts->folder);
}

/* Labels the runs by machine, host or folder, whichever differs first, or else by number. */
static void label_runs(struct joined *joined)
{
    static const char *(*const namers[])(const struct joined_run *) = {machine_of, host_of,
                                                                       folder_of};
    struct dictionary labels = {0};
    for (size_t way = 0; way < COUNT_OF(namers) && labels.count < joined->run_count; way++) {
        dictionary_free(&labels);
        for (size_t i = 0; i < joined->run_count; i++) {
            const char *label = namers[way](&joined->runs[i]);
            if (*label)
                dictionary_add(&labels, label);
        }
    }
    for (size_t i = 0; i < joined->run_count; i++) {
        struct joined_run *run = &joined->runs[i];
        run->label = labels.count == joined->run_count ? alloc_format("%s", labels.words[i])
                                                       : alloc_format("run %zu", i + 1);
        for (size_t row = 0; row < run->whole.row_count; row++)
            run->whole.rows[row].run = run->label;
    }
    dictionary_free(&labels);
}

static void find_user_labels(struct joined *joined, const struct saved_run *run)
{
    struct dictionary backends = {0};
    for (size_t i = 0; i < run->row_count; i++)
        dictionary_add(&backends, run->rows[i].backend);
    for (size_t i = 0; i < backends.count; i++) {
        const char *path = saved_fact(run, "backend.%s.path", backends.words[i]);
        char *own_name = backend_name_of_file(path);
        if (*path && strcmp(backends.words[i], own_name) != 0)
            dictionary_add(&joined->user_labels, backends.words[i]);
        free(own_name);
    }
    dictionary_free(&backends);
}

bool join_load(struct joined *joined, const char *const *paths, size_t count, struct error *error)
{
    *joined = (struct joined){0};
    struct dictionary seen = {0};
    bool fine = true;
    for (size_t i = 0; fine && i < count; i++) {
        struct saved_run part;
        fine = saved_load(&part, paths[i], error);
        char *real = fine ? realpath(part.folder, NULL) : NULL;
        const size_t known = seen.count;
        if (fine && (!real || dictionary_take(&seen, real) == known))
            add_to_a_run(joined, &part);
        else
            saved_free(&part);
    }
    dictionary_free(&seen);
    for (size_t i = 0; fine && i < joined->run_count; i++)
        fine = saved_sort_rows(&joined->runs[i].whole, error);
    for (size_t i = 0; i < joined->run_count; i++)
        find_user_labels(joined, &joined->runs[i].whole);
    label_runs(joined);
    return fine;
}

void join_free(struct joined *joined)
{
    for (size_t i = 0; i < joined->run_count; i++) {
        struct joined_run *run = &joined->runs[i];
        for (size_t part = 0; part < run->part_count; part++)
            saved_free(&run->parts[part]);
        saved_free(&run->whole);
        free(run->parts);
        free(run->label);
        free(run->why_not_joined);
    }
    free(joined->runs);
    dictionary_free(&joined->user_labels);
}

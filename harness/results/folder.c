#include "results/folder.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/files.h"
#include "base/utf8.h"
#include "results/environment.h"
#include "results/output_folder.h"
#include "results/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum run_file { FILE_RESULTS, FILE_SAMPLES, FILE_FACTS, FILE_LOG, FILE_EXPERIMENT, FILE_COUNT };
static const struct schema *const schemas[] = {&row_schema, &sample_schema, &fact_schema};

struct folder {
    char *path;
    int fds[FILE_COUNT];
    int marker_fd;
    struct saved_run saved; /* its facts are kept up to date; its rows are not */
    size_t inherited_facts; /* how many of those were there before a resume */
    bool *finished;         /* by case number */
    size_t case_count;
    size_t status_counts[STATUS_COUNT];
};

static const char *file_name(enum run_file file)
{
    if (file < COUNT_OF(schemas))
        return schemas[file]->file_name;
    return file == FILE_LOG ? "backends.log" : SAVED_EXPERIMENT;
}

static bool fail_on(const struct folder *folder, enum run_file file, struct error *error)
{
    return error_set(error, "cannot write %s/%s: %s", folder->path, file_name(file),
                     strerror(errno));
}

static bool open_file(struct folder *folder, enum run_file file, int flags, struct error *error)
{
    char *path = alloc_format("%s/%s", folder->path, file_name(file));
    folder->fds[file] = open(path, O_RDWR | O_APPEND | O_CLOEXEC | flags, 0666);
    const bool fine = folder->fds[file] >= 0 || fail_on(folder, file, error);
    free(path);
    return fine;
}

static bool truncate_to(const struct folder *folder, enum run_file file, off_t bytes,
                        struct error *error)
{
    return ftruncate(folder->fds[file], bytes) == 0 || fail_on(folder, file, error);
}

/* Writes all of the text, or none of it. */
static bool append(const struct folder *folder, enum run_file file, const char *text,
                   struct error *error)
{
    struct stat status;
    if (fstat(folder->fds[file], &status) != 0)
        return fail_on(folder, file, error);
    if (status.st_nlink == 0)
        return error_set(error, "%s/%s was deleted or replaced during the run", folder->path,
                         file_name(file));
    const off_t before = status.st_size;
    for (size_t left = strlen(text); left;) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(folder->fds[file], text, left));
        if (written < 0) {
            fail_on(folder, file, error);
            truncate_to(folder, file, before, &(struct error){0});
            return false;
        }
        text += written;
        left -= (size_t)written;
    }
    return true;
}

static bool append_records(const struct folder *folder, enum run_file file, bool header,
                           const void *records, size_t count, struct error *error)
{
    struct buffer lines;
    FILE *stream = buffer_open(&lines);
    if (header)
        records_write_header(schemas[file], stream);
    records_write(schemas[file], stream, records, count);
    const bool fine = append(folder, file, buffer_close(&lines), error);
    free(lines.text);
    return fine;
}

static void count_rows(struct folder *folder, const struct row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        folder->status_counts[rows[i].status]++;
        if (rows[i].case_number <= (double)folder->case_count)
            folder->finished[(size_t)rows[i].case_number] = true;
    }
}

static bool create_files(struct folder *folder, const struct folder_request *request,
                         struct error *error)
{
    for (enum run_file file = 0; file < FILE_COUNT; file++)
        if (!open_file(folder, file, O_CREAT | O_EXCL, error) ||
            !output_folder_lock(folder->path, folder->fds[FILE_RESULTS], error))
            return false;
    environment_gather(&folder->saved, request);
    return append(folder, FILE_EXPERIMENT, request->experiment_text, error) &&
           append_records(folder, FILE_RESULTS, true, NULL, 0, error) &&
           append_records(folder, FILE_SAMPLES, true, NULL, 0, error) &&
           append_records(folder, FILE_FACTS, true, folder->saved.facts, folder->saved.fact_count,
                          error);
}

static bool start(struct folder *folder, const struct folder_request *request, const char *out,
                  struct error *error)
{
    const char *advice = "choose another folder, or continue its run with --resume";
    const bool was_killed = out && output_folder_is_starting(out);
    folder->path = was_killed ? alloc_format("%s", out)
                              : output_folder_make(out, request->experiment_path, advice, error);
    if (!folder->path ||
        !output_folder_begin_start(folder->path, was_killed, &folder->marker_fd, error))
        return false;
    for (enum run_file file = 0; was_killed && file < FILE_COUNT; file++)
        output_folder_remove(folder->path, file_name(file));
    const bool created = create_files(folder, request, error);
    for (enum run_file file = 0; !created && file < FILE_COUNT && folder->fds[file] >= 0; file++)
        output_folder_remove(folder->path, file_name(file));
    output_folder_end_start(folder->path);
    return created;
}

static bool drop_unfinished(struct folder *folder, struct error *error)
{
    struct saved_run *saved = &folder->saved;
    size_t sample_bytes = 0;
    count_rows(folder, saved->rows, saved->whole_rows);
    return resume_measure_samples(saved, &sample_bytes, error) &&
           truncate_to(folder, FILE_RESULTS, (off_t)saved->whole_bytes, error) &&
           truncate_to(folder, FILE_SAMPLES, (off_t)sample_bytes, error) &&
           truncate_to(folder, FILE_FACTS, (off_t)saved->fact_bytes, error);
}

static bool reopen(struct folder *folder, const struct saved_run *now, struct error *error)
{
    struct saved_run *saved = &folder->saved;
    if (!open_file(folder, FILE_RESULTS, 0, error) ||
        !output_folder_lock(folder->path, folder->fds[FILE_RESULTS], error) ||
        !saved_load(saved, folder->path, error))
        return false;
    if (!*saved_fact(saved, "fingerprint"))
        return error_set(error, "no environment.csv says which experiment it holds");
    folder->inherited_facts = saved->fact_count;
    for (size_t i = 0; i < now->fact_count; i++)
        if (!environment_allows(saved->facts, saved->fact_count, now->facts[i], error))
            return false;
    for (enum run_file file = 0; file < COUNT_OF(schemas); file++)
        if (!resume_check_header(folder->path, schemas[file], error))
            return false;
    if (!open_file(folder, FILE_LOG, O_CREAT, error))
        return false;
    files_cap_log(folder->fds[FILE_LOG]); /* it may be what filled the disk */
    return open_file(folder, FILE_SAMPLES, 0, error) && open_file(folder, FILE_FACTS, 0, error) &&
           drop_unfinished(folder, error) &&
           folder_add_fact(folder, "resumed", saved_fact(now, "started"), error) &&
           folder_add_fact(folder, "host.name", saved_fact(now, "host.name"), error);
}

static bool resume(struct folder *folder, const struct folder_request *request, const char *path,
                   struct error *error)
{
    folder->path = alloc_format("%s", path);
    struct saved_run now = {0};
    environment_gather(&now, request);
    const bool fine =
        reopen(folder, &now, error) || error_prefix(error, "cannot resume %s: ", folder->path);
    saved_free(&now);
    return fine;
}

struct folder *folder_open(const struct folder_request *request, struct error *error)
{
    struct folder *folder = alloc_zeroed(1, sizeof *folder);
    memset(folder->fds, -1, sizeof folder->fds);
    folder->marker_fd = -1;
    folder->case_count = request->case_count;
    folder->finished = alloc_zeroed(request->case_count + 1, sizeof *folder->finished);
    char *latest = request->resume && !request->out
                       ? output_folder_latest(request->experiment_path, error)
                       : NULL;
    const char *out = latest ? latest : request->out;
    /* --resume starts a run that has not begun, so a requeued job can keep its command line. */
    const bool opened = request->resume && !out ? false
                        : request->resume && files_exist_in(out) && !output_folder_is_starting(out)
                            ? resume(folder, request, out, error)
                            : start(folder, request, out, error);
    free(latest);
    if (opened)
        return folder;
    folder_close(folder);
    return NULL;
}

void folder_close(struct folder *folder)
{
    if (!folder)
        return;
    for (enum run_file file = 0; file < FILE_COUNT; file++)
        if (folder->fds[file] >= 0)
            close(folder->fds[file]);
    if (folder->marker_fd >= 0)
        close(folder->marker_fd);
    saved_free(&folder->saved);
    free(folder->finished);
    free(folder->path);
    free(folder);
}

const char *folder_path(const struct folder *folder)
{
    return folder->path;
}

int folder_log_fd(const struct folder *folder)
{
    return folder->fds[FILE_LOG];
}

bool folder_has_case(const struct folder *folder, size_t case_number)
{
    return case_number <= folder->case_count && folder->finished[case_number];
}

size_t folder_status_count(const struct folder *folder, enum status status)
{
    return folder->status_counts[status];
}

const char *folder_fact(const struct folder *folder, const char *key)
{
    char *repaired = utf8_repair(key);
    const char *value = saved_fact(&folder->saved, "%s", repaired);
    free(repaired);
    return *value ? value : NULL;
}

static bool add_repaired_fact(struct folder *folder, struct fact fact, struct error *error)
{
    struct saved_run *saved = &folder->saved;
    if (saved_has_fact(saved, fact))
        return true;
    if (!environment_allows(saved->facts, folder->inherited_facts, fact, error))
        return error_prefix(error, "cannot resume %s: ", folder->path);
    saved_add_fact(saved, fact.key, fact.value);
    return append_records(folder, FILE_FACTS, false, &fact, 1, error);
}

bool folder_add_fact(struct folder *folder, const char *key, const char *value, struct error *error)
{
    char *repaired_key = utf8_repair(key), *repaired_value = utf8_repair(value);
    const bool fine = add_repaired_fact(folder, (struct fact){repaired_key, repaired_value}, error);
    free(repaired_key);
    free(repaired_value);
    return fine;
}

bool folder_add_case(struct folder *folder, const struct row *rows, size_t row_count,
                     const struct sample *samples, size_t sample_count, struct error *error)
{
    const off_t samples_before = lseek(folder->fds[FILE_SAMPLES], 0, SEEK_END);
    struct row *counted = alloc_zeroed(row_count, sizeof *counted);
    for (size_t i = 0; i < row_count; i++) {
        counted[i] = rows[i];
        counted[i].case_rows = (double)row_count;
    }
    const bool fine = append_records(folder, FILE_SAMPLES, false, samples, sample_count, error) &&
                      append_records(folder, FILE_RESULTS, false, counted, row_count, error);
    free(counted);
    if (fine)
        count_rows(folder, rows, row_count);
    else
        truncate_to(folder, FILE_SAMPLES, samples_before, &(struct error){0});
    return fine;
}

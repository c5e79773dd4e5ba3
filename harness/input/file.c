#include "input/file.h"

#include "base/alloc.h"
#include "base/digest.h"
#include "base/hash.h"
#include "base/machine.h"
#include "input/input.h"
#include "input/npy.h"
#include "input/overflow.h"
#include "input/reading.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* What is known of the file when it is read as one type, singly or in pairs. */
struct view {
    bool checked;
    uint64_t total, seen; /* values in the file, and how many of them the rest describes */
    uint64_t digest;
    struct overflow_search overflow;
    char *kept; /* those values, if they were parsed from text and memory is plentiful */
};

struct data_file {
    char *path;
    struct stat status; /* at the first reading; st_mode is 0 before it */
    struct view views[ELEMENT_TYPE_COUNT][2];
};

typedef bool reader_fn(struct reading *reading, struct error *error);

struct data_file *file_new(const char *path)
{
    struct data_file *file = alloc_zeroed(1, sizeof *file);
    file->path = alloc_format("%s", path);
    return file;
}

void file_free(struct data_file *file)
{
    for (int type = 0; type < ELEMENT_TYPE_COUNT; type++)
        for (int pairs = 0; pairs < 2; pairs++)
            free(file->views[type][pairs].kept);
    free(file->path);
    free(file);
}

static bool is_unchanged(const struct stat *then, const struct stat *now)
{
    return then->st_size == now->st_size && then->st_mtim.tv_sec == now->st_mtim.tv_sec &&
           then->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

/* Mapped pages belong to the kernel's cache, which gives them up when memory is short. */
static bool map_file(const struct data_file *file, struct span *bytes, struct stat *status,
                     struct error *error)
{
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *fault = NULL;
    void *start = NULL;
    if (descriptor < 0 || fstat(descriptor, status) != 0)
        fault = strerror(errno);
    else if (!S_ISREG(status->st_mode))
        fault = S_ISDIR(status->st_mode) ? "it is a directory" : "it is not a regular file";
    else if (file->status.st_mode && !is_unchanged(&file->status, status))
        fault = "it has changed since the run began";
    else if (status->st_size == 0)
        fault = "it is empty";
    else
        start = mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED)
        fault = strerror(errno);
    if (descriptor >= 0)
        close(descriptor);
    if (fault || !start) {
        error_set(error, "cannot read %s: %s", file->path, fault);
        return false;
    }
    madvise(start, (size_t)status->st_size, MADV_SEQUENTIAL);
    *bytes = (struct span){start, (char *)start + status->st_size};
    return true;
}

static void unmap_file(struct span bytes)
{
    munmap((void *)bytes.begin, (size_t)(bytes.end - bytes.begin));
}

static reader_fn *reader_for(const char *path, struct span bytes)
{
    const char *dot = strrchr(path, '.');
    if (npy_has_magic(bytes) || (dot && strcasecmp(dot, ".npy") == 0))
        return reading_npy;
    return dot && strcasecmp(dot, ".bin") == 0 ? reading_raw : reading_text;
}

static struct reading reading_for(const struct data_file *file, const struct job *job)
{
    const unsigned per_element = job_values_per_element(job);
    return (struct reading){
        .name = file->path,
        .type = job->type,
        .pairs = per_element == 2,
        .wanted = job->n == INPUT_WHOLE_FILE ? UINT64_MAX : job->n * per_element,
    };
}

struct survey {
    const struct reading *reading;
    struct view *view;
    uint64_t room; /* values that `view->kept` can take */
};

static void survey_values(void *argument, const void *values, uint64_t first, size_t count)
{
    const struct survey *survey = argument;
    struct view *view = survey->view;
    const harness_type type = survey->reading->type;
    const size_t bytes = element_types[type].bytes;
    view->seen = first + count;
    view->digest = digest_add(view->digest, values, count * bytes);
    if (survey->reading->pairs && (type == HARNESS_F32 || type == HARNESS_F64))
        overflow_add(&view->overflow, type, values, count / 2);
    if (view->seen > survey->room) {
        free(view->kept);
        view->kept = NULL;
    }
    if (view->kept)
        memcpy(view->kept + first * bytes, values, count * bytes);
}

static bool survey_file(struct data_file *file, struct reading *reading, struct view *view,
                        struct error *error)
{
    struct stat status;
    if (!map_file(file, &reading->bytes, &status, error))
        return false;
    file->status = status;
    free(view->kept);
    *view = (struct view){.checked = false};
    reader_fn *const reader = reader_for(file->path, reading->bytes);
    const size_t bytes = element_types[reading->type].bytes;
    struct survey survey = {reading, view, 0};
    if (reader == reading_text) {
        /* Keeping the values spares each case a parse, but the cases have first call on memory. */
        survey.room = MIN(reading->wanted, (uint64_t)status.st_size / 2 + 1);
        survey.room = MIN(survey.room, machine_free_bytes() / 16 / bytes);
        view->kept = malloc(survey.room * bytes + 1);
    }
    reading->deliver = survey_values;
    reading->argument = &survey;
    view->checked = reader(reading, error);
    view->total = reading->total;
    unmap_file(reading->bytes);
    char *fitted = view->kept ? realloc(view->kept, view->seen * bytes + 1) : NULL;
    view->kept = fitted ? fitted : view->kept;
    return view->checked;
}

bool file_check(struct data_file *file, struct job *job, struct error *error)
{
    struct reading reading = reading_for(file, job);
    struct view *view = &file->views[job->type][reading.pairs];
    if ((!view->checked || view->seen < MIN(reading.wanted, view->total)) &&
        !survey_file(file, &reading, view, error))
        return false;
    const uint64_t elements = view->total / job_values_per_element(job);
    if (job->n == INPUT_WHOLE_FILE)
        job->n = elements;
    if (job->n > elements)
        return error_set(error,
                         "%s is too short: it holds %" PRIu64 " %s, and `size` asks for %" PRIu64,
                         file->path, elements, reading.pairs ? "pairs" : "values", job->n);
    return overflow_check(&view->overflow, job, error) || error_prefix(error, "%s: ", file->path);
}

uint64_t file_digest(const struct data_file *file)
{
    uint64_t digest = 0;
    for (int type = 0; type < ELEMENT_TYPE_COUNT; type++)
        for (int pairs = 0; pairs < 2; pairs++)
            digest = hash_at(digest, file->views[type][pairs].digest);
    return digest;
}

struct target {
    const struct job *job;
    char *values;
};

static void place_values(void *argument, const void *values, uint64_t first, size_t count)
{
    const struct target *target = argument;
    const size_t bytes = element_types[target->job->type].bytes;
    if (target->job->primitive != HARNESS_SAXPY) {
        memcpy(target->values + first * bytes, values, count * bytes);
        return;
    }
    char *x = target->values + first / 2 * bytes, *y = x + target->job->n * bytes;
    for (size_t i = 0; i < count / 2; i++) {
        element_copy(x + i * bytes, (const char *)values + 2 * i * bytes, bytes);
        element_copy(y + i * bytes, (const char *)values + (2 * i + 1) * bytes, bytes);
    }
}

bool file_fill(const struct data_file *file, const struct job *job, void *values,
               struct error *error)
{
    struct reading reading = reading_for(file, job);
    const struct view *view = &file->views[job->type][reading.pairs];
    struct target target = {job, values};
    if (reading.wanted == 0)
        return true;
    if (!view->checked || view->seen < reading.wanted)
        return error_set(error, "%s was not checked for this case", file->path);
    if (view->kept) {
        place_values(&target, view->kept, 0, reading.wanted);
        return true;
    }
    struct stat status;
    if (!map_file(file, &reading.bytes, &status, error))
        return false;
    reading.trusted = true;
    reading.deliver = place_values;
    reading.argument = &target;
    const bool filled = reader_for(file->path, reading.bytes)(&reading, error);
    unmap_file(reading.bytes);
    return filled;
}

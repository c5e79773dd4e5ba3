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
struct file_view {
    bool checked;
    uint64_t total, seen; /* values in the file, and how many of them the rest describes */
    uint64_t digest;
    struct overflow_search overflow;
    char *kept; /* those values, if they were parsed from text and memory is plentiful */
    char *description;
};

struct data_file {
    char *path;
    struct text_options options; /* it owns their text */
    struct stat status;          /* at the first reading; st_mode is 0 before it */
    struct file_view views[ELEMENT_TYPE_COUNT][2];
};

typedef bool reader_fn(struct read_request *request, struct error *error);

struct data_file *file_new(const char *path, const struct text_options *options)
{
    struct data_file *file = alloc_zeroed(1, sizeof *file);
    file->path = alloc_format("%s", path);
    file->options = *options;
    for (int i = 0; i < 2 && options->columns[i]; i++)
        file->options.columns[i] = alloc_format("%s", options->columns[i]);
    return file;
}

static void view_clear(struct file_view *view)
{
    free(view->kept);
    free(view->description);
    *view = (struct file_view){.checked = false};
}

void file_free(struct data_file *file)
{
    for (int type = 0; type < ELEMENT_TYPE_COUNT; type++)
        for (int pairs = 0; pairs < 2; pairs++)
            view_clear(&file->views[type][pairs]);
    free((char *)file->options.columns[0]);
    free((char *)file->options.columns[1]);
    free(file->path);
    free(file);
}

static bool is_unchanged(const struct stat *then, const struct stat *now)
{
    return then->st_size == now->st_size && then->st_mtim.tv_sec == now->st_mtim.tv_sec &&
           then->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

static reader_fn *reader_for(const char *path, struct span bytes)
{
    const char *dot = strrchr(path, '.');
    if (npy_has_magic(bytes) || (dot && strcasecmp(dot, ".npy") == 0))
        return read_npy;
    const bool is_raw = (dot && strcasecmp(dot, ".bin") == 0) || read_type_in_name(path) >= 0;
    return is_raw ? read_raw : read_text;
}

static void unmap_file(struct span bytes)
{
    munmap((void *)bytes.begin, span_length(bytes));
}

/* Maps the start, and then as much as the reader needs, since a limit on address space counts it
 * all. The pages belong to the kernel's cache, which gives them up when memory is short. */
static bool map_needed(int descriptor, struct read_request *request)
{
    const size_t head = MIN(request->file_bytes, 1 << 20);
    char *start = mmap(NULL, head, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED)
        return false;
    request->bytes = (struct span){start, start + head};
    const bool is_text = reader_for(request->name, request->bytes) == read_text;
    const size_t size = MAX(head, is_text ? request->file_bytes : read_binary_bytes(request));
    unmap_file(request->bytes);
    start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED)
        return false;
    madvise(start, size, MADV_SEQUENTIAL);
    request->bytes = (struct span){start, start + size};
    return true;
}

static bool map_file(const struct data_file *file, struct read_request *request,
                     struct stat *status, struct error *error)
{
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *fault = NULL;
    if (descriptor < 0 || fstat(descriptor, status) != 0)
        fault = strerror(errno);
    else if (!S_ISREG(status->st_mode))
        fault = S_ISDIR(status->st_mode) ? "it is a directory" : "it is not a regular file";
    else if (file->status.st_mode && !is_unchanged(&file->status, status))
        fault = "it has changed since the run began";
    else if (status->st_size == 0)
        fault = "it is empty";
    request->file_bytes = fault ? 0 : (uint64_t)status->st_size;
    if (!fault && !map_needed(descriptor, request))
        fault = strerror(errno);
    if (descriptor >= 0)
        close(descriptor);
    return !fault || error_set(error, "cannot read %s: %s", file->path, fault);
}

static struct read_request request_for(const struct data_file *file, const struct job *job)
{
    const unsigned per_element = job_values_per_element(job);
    return (struct read_request){
        .name = file->path,
        .options = file->options,
        .type = job->type,
        .pairs = per_element == 2,
        .wanted = job->n == INPUT_WHOLE_FILE ? UINT64_MAX : job->n * per_element,
    };
}

struct file_check {
    const struct read_request *request;
    struct file_view *view;
    uint64_t room; /* values that `view->kept` can take */
};

static void note_values(void *argument, const void *values, uint64_t first, size_t count)
{
    const struct file_check *check = argument;
    struct file_view *view = check->view;
    const harness_type type = check->request->type;
    const size_t bytes = element_types[type].bytes;
    view->seen = first + count;
    view->digest = digest_add(view->digest, values, count * bytes);
    if (check->request->pairs && element_is_float(type))
        overflow_add(&view->overflow, type, values, count / 2);
    if (view->seen > check->room) {
        free(view->kept);
        view->kept = NULL;
    }
    if (view->kept)
        memcpy(view->kept + first * bytes, values, count * bytes);
}

static char *describe(const struct read_request *request, uint64_t taken)
{
    char part[48] = "";
    if (taken < request->total)
        snprintf(part, sizeof part, "the first %" PRIu64 " of ", taken >> request->pairs);
    const uint64_t count = request->total >> request->pairs;
    return alloc_format("%s%" PRIu64 " %s%s%s", part, count, request->pairs ? "pair" : "value",
                        count == 1 ? "" : "s", request->source);
}

static bool check_whole_file(struct data_file *file, struct read_request *request,
                             struct file_view *view, struct error *error)
{
    struct stat status = {0};
    if (!map_file(file, request, &status, error))
        return false;
    file->status = status;
    view_clear(view);
    reader_fn *const reader = reader_for(file->path, request->bytes);
    const size_t bytes = element_types[request->type].bytes;
    struct file_check check = {request, view, 0};
    if (reader == read_text) {
        /* Keeping the values saves parsing them for each case, if they take little of the memory.
         */
        check.room = MIN(request->wanted, (uint64_t)status.st_size / 2 + 1);
        check.room = MIN(check.room, machine_free_bytes() / 16 / bytes);
        view->kept = malloc(check.room * bytes + 1);
    }
    request->deliver = note_values;
    request->argument = &check;
    const struct text_options *options = &file->options;
    if (reader != read_text &&
        (options->skip || (options->columns[0] && !text_options_want_all(options))))
        error_set(error, "%s: `column` and `skip` are for text files, and this one is binary",
                  file->path);
    else
        view->checked = reader(request, error);
    view->total = request->total;
    view->description = describe(request, view->seen);
    unmap_file(request->bytes);
    char *fitted = view->kept ? realloc(view->kept, view->seen * bytes + 1) : NULL;
    view->kept = fitted ? fitted : view->kept;
    return view->checked;
}

bool file_check(struct data_file *file, struct job *job, struct error *error)
{
    struct read_request request = request_for(file, job);
    struct file_view *view = &file->views[job->type][request.pairs];
    if ((!view->checked || view->seen < MIN(request.wanted, view->total)) &&
        !check_whole_file(file, &request, view, error))
        return false;
    const uint64_t elements = view->total / job_values_per_element(job);
    if (job->n == INPUT_WHOLE_FILE)
        job->n = elements;
    if (job->n > elements)
        return error_set(error,
                         "%s is too short: it holds %" PRIu64 " %s, and `size` asks for %" PRIu64,
                         file->path, elements, request.pairs ? "pairs" : "values", job->n);
    return overflow_check(&view->overflow, job, error) || error_prefix(error, "%s: ", file->path);
}

const char *file_path(const struct data_file *file)
{
    return file->path;
}

bool file_npy_header(const struct data_file *file, struct npy_header *header)
{
    struct read_request request = request_for(file, &(struct job){.n = 0});
    struct error error;
    if (!map_file(file, &request, &(struct stat){0}, &error))
        return false;
    const bool parsed = npy_parse_header(request.bytes, header, &error);
    unmap_file(request.bytes);
    return parsed;
}

uint64_t file_digest(const struct data_file *file)
{
    uint64_t digest = 0;
    for (int type = 0; type < ELEMENT_TYPE_COUNT; type++)
        for (int pairs = 0; pairs < 2; pairs++)
            digest = hash_at(digest, file->views[type][pairs].digest);
    return digest;
}

void file_describe(const struct data_file *file, const char *name, struct dictionary *lines)
{
    for (int type = 0; type < ELEMENT_TYPE_COUNT; type++)
        for (int pairs = 0; pairs < 2; pairs++)
            if (file->views[type][pairs].checked)
                dictionary_take(lines,
                                alloc_format("%s: %s", name, file->views[type][pairs].description));
}

struct fill_target {
    const struct job *job;
    char *values;
};

static void copy_values(void *argument, const void *values, uint64_t first, size_t count)
{
    const struct fill_target *target = argument;
    const size_t bytes = element_types[target->job->type].bytes;
    if (job_has_separate_pairs(target->job))
        job_store_pairs(target->job, target->values, first / 2, count / 2, values,
                        (const char *)values + bytes, 2);
    else
        memcpy(target->values + first * bytes, values, count * bytes);
}

bool file_fill(const struct data_file *file, const struct job *job, void *values,
               struct error *error)
{
    struct read_request request = request_for(file, job);
    const struct file_view *view = &file->views[job->type][request.pairs];
    struct fill_target target = {job, values};
    if (request.wanted == 0)
        return true;
    if (!view->checked || view->seen < request.wanted)
        return error_set(error, "%s was not checked for this case", file->path);
    if (view->kept) {
        copy_values(&target, view->kept, 0, request.wanted);
        return true;
    }
    struct stat status = {0};
    if (!map_file(file, &request, &status, error))
        return false;
    request.trusted = true;
    request.deliver = copy_values;
    request.argument = &target;
    const bool filled = reader_for(file->path, request.bytes)(&request, error);
    unmap_file(request.bytes);
    return filled;
}

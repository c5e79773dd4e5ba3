#include "report/output.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/digest.h"
#include "base/files.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char list_name[] = ".report-files";

/* The list is in a folder that may have come from anyone. */
static bool could_be_ours(const char *name)
{
    return !fnmatch("plots/*", name, FNM_PATHNAME) || !fnmatch("tables/*", name, FNM_PATHNAME) ||
           !strcmp(name, "report.html") || !strcmp(name, "summary.md");
}

static void remove_unedited(const struct output *output, char *list)
{
    char *rest;
    for (char *line = strtok_r(list, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *name;
        const uint64_t hash = strtoull(line, &name, 16);
        struct buffer file;
        if (*name++ != ' ' || !could_be_ours(name) || !files_read(output->folder, name, &file))
            continue;
        char *path = alloc_format("%s/%s", output->folder, name);
        if (digest_add(0, file.text, file.length) == hash)
            unlink(path);
        free(path);
        free(file.text);
    }
}

bool output_open(struct output *output, const char *folder, struct error *error)
{
    *output = (struct output){folder, NULL};
    struct buffer list;
    if (files_read(output->folder, list_name, &list)) {
        remove_unedited(output, list.text);
        free(list.text);
    }
    char *path = alloc_format("%s/%s", folder, list_name);
    unlink(path);
    output->list = fopen(path, "wxe");
    if (!output->list)
        error_set(error, "cannot write a report in %s: %s", folder, strerror(errno));
    free(path);
    return output->list;
}

void output_close(struct output *output)
{
    if (output->list)
        fclose(output->list);
}

static void enter(struct output *output, const char *name, const char *bytes, size_t length)
{
    fprintf(output->list, "%016" PRIx64 " %s\n", digest_add(0, bytes, length), name);
    fflush(output->list);
}

bool output_keep_edited(const struct output *output, const char *name, struct error *error)
{
    char *path = alloc_format("%s/%s", output->folder, name), *kept = NULL;
    struct stat status;
    bool fine = true;
    if (lstat(path, &status) == 0) {
        for (unsigned number = 1; !kept || lstat(kept, &status) == 0; number++) {
            free(kept);
            kept = alloc_format("%s.kept-%u", path, number);
        }
        fine = rename(path, kept) == 0 ||
               error_set(error, "cannot rename %s: %s", path, strerror(errno));
        if (fine)
            fprintf(stderr, "harness: %s may hold your edits, so it is now %s\n", name,
                    kept + strlen(output->folder) + 1);
    }
    free(kept);
    free(path);
    return fine;
}

char *output_collect(struct output *output, const char *name)
{
    struct buffer file;
    if (!files_read(output->folder, name, &file))
        return NULL;
    enter(output, name, file.text, file.length);
    return file.text;
}

static bool holds(const struct output *output, const char *name, const char *text)
{
    struct buffer file;
    if (!files_read(output->folder, name, &file))
        return false;
    const bool same = file.length == strlen(text) && strcmp(file.text, text) == 0;
    free(file.text);
    return same;
}

bool output_write(struct output *output, const char *name, const char *text, struct error *error)
{
    char *path = alloc_format("%s/%s", output->folder, name), *parent = alloc_format("%s", path);
    const bool fine = holds(output, name, text) ||
                      (files_make_folders(dirname(parent), error) &&
                       output_keep_edited(output, name, error) && files_write(path, text, error));
    if (fine)
        enter(output, name, text, strlen(text));
    free(parent);
    free(path);
    return fine;
}

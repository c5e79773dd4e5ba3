#include "report/shelf.h"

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

static void remove_unedited(const struct shelf *shelf, char *list)
{
    char *rest;
    for (char *line = strtok_r(list, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *name;
        const uint64_t hash = strtoull(line, &name, 16);
        struct buffer file;
        if (*name++ != ' ' || !could_be_ours(name) || !files_read(shelf->folder, name, &file))
            continue;
        char *path = alloc_format("%s/%s", shelf->folder, name);
        if (digest_add(0, file.text, file.length) == hash)
            unlink(path);
        free(path);
        free(file.text);
    }
}

bool shelf_open(struct shelf *shelf, const char *folder, struct error *error)
{
    *shelf = (struct shelf){folder, NULL};
    struct buffer list;
    if (files_read(shelf->folder, list_name, &list)) {
        remove_unedited(shelf, list.text);
        free(list.text);
    }
    char *path = alloc_format("%s/%s", folder, list_name);
    unlink(path);
    shelf->list = fopen(path, "wxe");
    if (!shelf->list)
        error_set(error, "cannot write a report in %s: %s", folder, strerror(errno));
    free(path);
    return shelf->list;
}

void shelf_close(struct shelf *shelf)
{
    if (shelf->list)
        fclose(shelf->list);
}

static void enter(struct shelf *shelf, const char *name, const char *bytes, size_t length)
{
    fprintf(shelf->list, "%016" PRIx64 " %s\n", digest_add(0, bytes, length), name);
    fflush(shelf->list);
}

bool shelf_make_way(const struct shelf *shelf, const char *name, struct error *error)
{
    char *path = alloc_format("%s/%s", shelf->folder, name), *kept = NULL;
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
                    kept + strlen(shelf->folder) + 1);
    }
    free(kept);
    free(path);
    return fine;
}

char *shelf_collect(struct shelf *shelf, const char *name)
{
    struct buffer file;
    if (!files_read(shelf->folder, name, &file))
        return NULL;
    enter(shelf, name, file.text, file.length);
    return file.text;
}

static bool holds(const struct shelf *shelf, const char *name, const char *text)
{
    struct buffer file;
    if (!files_read(shelf->folder, name, &file))
        return false;
    const bool same = file.length == strlen(text) && strcmp(file.text, text) == 0;
    free(file.text);
    return same;
}

bool shelf_write(struct shelf *shelf, const char *name, const char *text, struct error *error)
{
    char *path = alloc_format("%s/%s", shelf->folder, name), *parent = alloc_format("%s", path);
    const bool fine = holds(shelf, name, text) ||
                      (files_make_folders(dirname(parent), error) &&
                       shelf_make_way(shelf, name, error) && files_write(path, text, error));
    if (fine)
        enter(shelf, name, text, strlen(text));
    free(parent);
    free(path);
    return fine;
}

#include "pool/catalog.h"

#include "base/alloc.h"
#include "base/digest.h"
#include "base/files.h"
#include "base/paths.h"
#include "pool/process.h"
#include "pool/python.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { DESCRIBE_TIMEOUT_S = 60 };
static const char ABSENT[] = ".absent";

static int find_file(const struct catalog *catalog, const char *name)
{
    return text_find(name, (const char *const *)catalog->files, catalog->file_count,
                     sizeof *catalog->files);
}

static int is_plugin_file(const struct dirent *entry)
{
    return text_ends_with(entry->d_name, PYTHON_BACKEND_SUFFIX) ||
           (strncmp(entry->d_name, "lib", 3) == 0 &&
            (text_ends_with(entry->d_name, ".so") || text_ends_with(entry->d_name, ABSENT)));
}

static void list_folder(struct catalog *catalog, const char *folder, bool bundled)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_plugin_file, alphasort);
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        char *name = backend_name_of_file(file);
        if (find_file(catalog, name) < 0) {
            catalog->files =
                alloc_grow(catalog->files, catalog->file_count, sizeof *catalog->files);
            catalog->files[catalog->file_count++] = (struct catalog_file){
                name, alloc_format("%s/%s", folder, file), .bundled = bundled};
        } else {
            free(name);
        }
        free(entries[i]);
    }
    free(entries);
}

void catalog_open(struct catalog *catalog)
{
    *catalog = (struct catalog){0};
    const char *variable = getenv("HARNESS_PLUGIN_PATH");
    char *folders = alloc_format("%s", variable ? variable : ""), *rest = NULL;
    for (char *folder = strtok_r(folders, ":", &rest); folder; folder = strtok_r(NULL, ":", &rest))
        list_folder(catalog, folder, false);
    free(folders);

    char *installed = paths_installed(HARNESS_PLUGIN_DIR), *beside = paths_installed("bin");
    list_folder(catalog, installed, true);
    list_folder(catalog, beside, false);
    free(installed);
    free(beside);
}

void catalog_close(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->file_count; i++) {
        free(catalog->files[i].name);
        free(catalog->files[i].path);
    }
    for (size_t i = 0; i < catalog->described_count; i++)
        free(catalog->described[i]);
    free(catalog->files);
    free(catalog->described);
}

static bool ask_worker(const char *path, struct backend_info *info, struct outcome *outcome)
{
    struct process process = {0};
    uint64_t digest = 0;
    digest_file(path, &digest); /* if it cannot be read, the worker says why */
    const bool described =
        process_start(&process, &(struct process_options){path, .log_fd = -1}, outcome) &&
        process_ask(&process, &(struct request){.kind = REQUEST_DESCRIBE},
                    DESCRIBE_TIMEOUT_S + python_extra_timeout_s(path), info, outcome);
    process_kill(&process);
    info->file_digest = digest;
    return described;
}

/* `path` has no links in it, so that one plugin has one. */
static const struct backend_info *describe(struct catalog *catalog, const char *path,
                                           const struct catalog_file *file, struct error *error)
{
    for (size_t i = 0; i < catalog->described_count; i++)
        if (strcmp(catalog->described[i]->path, path) == 0)
            return catalog->described[i];

    struct backend_info *info = alloc_zeroed(1, sizeof *info);
    struct outcome outcome;
    if (file && text_ends_with(path, ABSENT)) {
        char reason[256] = "";
        files_read_line("", path, "", reason);
        snprintf(info->absent, sizeof info->absent, "not built: %.200s", reason);
    } else if (!ask_worker(path, info, &outcome)) {
        /* A package may be installed without the libraries that only one of its backends needs. */
        const bool is_bundled_error = file && file->bundled && outcome.status == STATUS_ERROR;
        if (outcome.status != STATUS_SKIPPED && !is_bundled_error) {
            if (outcome.status == STATUS_ERROR)
                error_set(error, "%s", outcome.detail);
            else
                error_set(error, "while loading %s, %s", path, outcome.detail);
            free(info);
            return NULL;
        }
        *info = (struct backend_info){0};
        const size_t skipped = strncmp(outcome.detail, path, strlen(path)) ? 0 : strlen(path) + 1;
        text_copy(info->absent, sizeof info->absent, outcome.detail + skipped);
    }
    if (*info->absent) {
        char *name = backend_name_of_file(file ? file->path : path);
        text_copy(info->name, sizeof info->name, name);
        free(name);
    }
    text_copy(info->path, sizeof info->path, path);
    catalog->described =
        alloc_grow(catalog->described, catalog->described_count, sizeof(struct backend_info *));
    return catalog->described[catalog->described_count++] = info;
}

/* People write a path from where the experiment is, or from where they stand. */
static char *resolve_path(const char *name, const char *folder, struct error *error)
{
    char *joined = alloc_format("%s/%s", *name == '/' ? "" : folder, name);
    char *from_folder = realpath(joined, NULL), *from_here = realpath(name, NULL), *found = NULL;
    if (from_folder && from_here && strcmp(from_folder, from_here) != 0)
        error_set(error, "`%s` could be %s or %s; write the whole path", name, from_folder,
                  from_here);
    else if (!from_folder && !from_here)
        error_set(error, "there is no plugin file `%s`", name);
    else
        found = alloc_format("%s", from_folder ? from_folder : from_here);
    free(joined);
    free(from_folder);
    free(from_here);
    return found;
}

static void fail_unknown(const struct catalog *catalog, const char *name, struct error *error)
{
    const char *nearest = text_nearest(name, (const char *const *)catalog->files,
                                       catalog->file_count, sizeof *catalog->files);
    if (nearest)
        error_set(error, "unknown backend `%s`; did you mean `%s`?", name, nearest);
    else
        error_set(error,
                  "unknown backend `%s`; `harness list` shows those found. For your own, write the "
                  "path to its .so or .py, or add the folder of libNAME.so to HARNESS_PLUGIN_PATH",
                  name);
}

const struct backend_info *catalog_find(void *pointer, const char *name, const char *folder,
                                        struct error *error)
{
    struct catalog *catalog = pointer;
    struct catalog_file *file = NULL;
    if (!backend_is_path(name)) {
        const int index = find_file(catalog, name);
        if (index < 0) {
            fail_unknown(catalog, name, error);
            return NULL;
        }
        file = &catalog->files[index];
        if (file->info)
            return file->info;
    }
    char *path = file ? resolve_path(file->path, ".", error) : resolve_path(name, folder, error);
    const struct backend_info *info = path ? describe(catalog, path, file, error) : NULL;
    free(path);
    if (file)
        file->info = info;
    return info;
}

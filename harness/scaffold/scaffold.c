#include "scaffold/scaffold.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/paths.h"
#include "pool/catalog.h"
#include "results/output_folder.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The templates are for a backend of this name, and the C one is plugins/example itself. */
static const char NAME_MARK[] = "example";
static const char PREFIX_MARK[] = "@PREFIX@";

/* Each kind's templates. The first is the source. */
static const struct {
    const char *folder, *files[3];
} kinds[] = {
    [SCAFFOLD_C] = {"c", {"backend.c", "experiment.ini", "CMakeLists.txt"}},
    [SCAFFOLD_CUDA] = {"cuda", {"backend.cu", "experiment.ini", "CMakeLists.txt"}},
    [SCAFFOLD_PYTHON] = {"python", {"numpy_starter.py", "experiment.ini"}},
    [SCAFFOLD_TRITON] = {"triton", {"triton_starter.py", "experiment.ini"}},
};

char *scaffold_source_name(enum scaffold_kind kind, const char *name)
{
    const char *source = kinds[kind].files[0];
    return backend_path_is_python(source) ? alloc_format("%s" PYTHON_BACKEND_SUFFIX, name)
                                          : alloc_format("%s", source);
}

static bool is_bundled(const char *name)
{
    struct catalog catalog;
    bool found = false;
    catalog_open(&catalog);
    for (size_t i = 0; i < catalog.file_count; i++)
        found |= catalog.files[i].bundled && strcasecmp(catalog.files[i].name, name) == 0;
    catalog_close(&catalog);
    return found;
}

/* One that C, CMake and experiment files all take without quotes, and that is not ours. */
static char *name_for(const char *folder)
{
    char *whole = realpath(folder, NULL); /* for `.` and `mine/` */
    char stem[NAME_BYTES - sizeof "my_" + 1];
    text_copy(stem, sizeof stem, basename(whole ? whole : folder));
    free(whole);
    for (char *letter = stem; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    return alloc_format("%s%s", isalpha((unsigned char)*stem) && !is_bundled(stem) ? "" : "my_",
                        stem);
}

/* As it stands between quotes in CMake. */
static void put_prefix(FILE *to)
{
    char *prefix = paths_installed("");
    for (const char *letter = prefix; *letter; letter++)
        fprintf(to, strchr("\\\"$", *letter) ? "\\%c" : "%c", *letter);
    free(prefix);
}

static void put_filled(FILE *to, const char *text, const char *name)
{
    while (*text) {
        if (strncmp(text, NAME_MARK, strlen(NAME_MARK)) == 0) {
            fputs(name, to);
            text += strlen(NAME_MARK);
        } else if (strncmp(text, PREFIX_MARK, strlen(PREFIX_MARK)) == 0) {
            put_prefix(to);
            text += strlen(PREFIX_MARK);
        } else {
            fputc(*text++, to);
        }
    }
}

static bool write_filled(const char *from, const char *path, const char *name, struct error *error)
{
    char target[PATH_MAX]; /* a build tree has links to the templates */
    struct buffer template;
    if (!realpath(from, target) || !files_read("", target, &template))
        return error_set(error, "this installation is incomplete: cannot read %s", from);
    FILE *stream = files_create(path, error);
    if (stream)
        put_filled(stream, template.text, name);
    free(template.text);
    return stream && files_finish(stream, path, true, error);
}

char *scaffold_write(const char *folder, enum scaffold_kind kind, struct error *error)
{
    const char *const *files = kinds[kind].files;
    char *made = output_folder_make(folder, NULL, "choose another folder", error);
    if (!made)
        return NULL;
    char *name = name_for(made), *templates = paths_installed("share/harness/scaffold");
    char *source = scaffold_source_name(kind, name);
    for (size_t i = 0; name && i < COUNT_OF(kinds->files) && files[i]; i++) {
        char *from = alloc_format("%s/%s/%s", templates, kinds[kind].folder, files[i]);
        char *to = alloc_format("%s/%s", made, i ? files[i] : source);
        if (!write_filled(from, to, name, error)) {
            free(name);
            name = NULL;
        }
        free(to);
        free(from);
    }
    free(source);
    free(templates);
    free(made);
    return name;
}

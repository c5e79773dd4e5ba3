#include "report/output.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/hash.h"
#include "report/plot/draw.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char list_name[] = ".report-files";
enum { DIGEST_DIGITS = 16 };

static char *list_line(uint64_t digest, const char *name)
{
    return alloc_format("%016" PRIx64 " %s", digest, name);
}

static bool was_listed(const struct output *output, uint64_t digest, const char *name)
{
    char *line = list_line(digest, name);
    const bool found = dictionary_find(&output->old_list, line) < output->old_list.count;
    free(line);
    return found;
}

/* What the lists in folders saved by release 0.1.0 hold: FNV-1a, mixed. */
static uint64_t first_release_digest(const struct buffer *file)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < file->length; i++)
        hash = (hash ^ (unsigned char)file->text[i]) * 0x100000001b3;
    return hash_mix(hash);
}

/* True if the folder's file is as the last report made it, or as this one makes it. */
static bool is_unedited(const struct output *output, const char *name)
{
    struct buffer file;
    if (!files_read(output->folder, name, &file))
        return false;
    const uint64_t digest = digest_add(0, file.text, file.length);
    char *line = list_line(digest, name);
    const bool unedited = dictionary_find(&output->new_list, line) < output->new_list.count ||
                          was_listed(output, digest, name) ||
                          was_listed(output, first_release_digest(&file), name);
    free(line);
    free(file.text);
    return unedited;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void output_remove_folder(const char *path)
{
    nftw(path, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
}

bool output_open(struct output *output, const char *folder, struct error *error)
{
    *output = (struct output){folder, .staging = alloc_format("%s/.report-new", folder)};
    struct buffer list;
    if (files_read(folder, list_name, &list)) {
        char *rest;
        for (char *line = strtok_r(list.text, "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest))
            if (strlen(line) > DIGEST_DIGITS)
                dictionary_add(&output->old_list, line);
        free(list.text);
    }
    output_remove_folder(output->staging);
    return mkdir(output->staging, 0777) == 0 ||
           error_set(error, "cannot write a report in %s: %s", folder, strerror(errno));
}

void output_close(struct output *output)
{
    output_remove_folder(output->staging);
    free(output->staging);
    dictionary_free(&output->old_list);
    dictionary_free(&output->new_list);
    dictionary_free(&output->staged);
}

static void add_staged(struct output *output, const char *name, const char *bytes, size_t length)
{
    dictionary_add(&output->staged, name);
    dictionary_take(&output->new_list, list_line(digest_add(0, bytes, length), name));
}

static bool make_parent(const char *path, struct error *error)
{
    char *copy = alloc_format("%s", path);
    const bool made = files_make_folders(dirname(copy), error);
    free(copy);
    return made;
}

bool output_write(struct output *output, const char *name, const char *text, struct error *error)
{
    char *path = alloc_format("%s/%s", output->staging, name);
    const bool written = make_parent(path, error) && files_write(path, text, error);
    add_staged(output, name, text, strlen(text));
    free(path);
    return written;
}

char *output_take_figure(struct output *output, const char *stem, const char *script)
{
    char *pdf_name = alloc_format("%s.pdf", stem), *svg_name = alloc_format("%s.svg", stem);
    struct buffer pdf = {0}, svg = {0};
    /* Under the stem itself, the list has the digest of the script that drew the figure. */
    const uint64_t digest = digest_add(0, script, strlen(script));
    if (draw_read(output->staging, pdf_name, PLOT_PDF, &pdf) &&
        draw_read(output->staging, svg_name, PLOT_SVG, &svg)) {
        add_staged(output, pdf_name, pdf.text, pdf.length);
        add_staged(output, svg_name, svg.text, svg.length);
        dictionary_add(&output->staged, stem);
        dictionary_take(&output->new_list, list_line(digest, stem));
    } else {
        output->keeps_old_plots = true;
        if (was_listed(output, digest, stem))
            draw_read(output->folder, svg_name, PLOT_SVG, &svg);
    }
    free(pdf.text);
    free(pdf_name);
    free(svg_name);
    return svg.text;
}

/* Renames the file to NAME.kept-N, with the first N that is free. */
static bool keep_edited(const char *path, const char *name, struct error *error)
{
    char *kept = NULL;
    struct stat status;
    unsigned number = 0;
    while (!kept || lstat(kept, &status) == 0) {
        free(kept);
        kept = alloc_format("%s.kept-%u", path, ++number);
    }
    const bool renamed = rename(path, kept) == 0;
    if (renamed)
        fprintf(stderr, "harness: %s may hold your edits, so it is now %s.kept-%u\n", name, name,
                number);
    else
        error_set(error, "cannot rename %s: %s", path, strerror(errno));
    free(kept);
    return renamed;
}

static bool move_into_place(const struct output *output, const char *name, struct error *error)
{
    char *from = alloc_format("%s/%s", output->staging, name);
    char *to = alloc_format("%s/%s", output->folder, name);
    struct stat status;
    const bool may_replace =
        lstat(to, &status) != 0 || strcmp(name, list_name) == 0 || is_unedited(output, name);
    const bool moved =
        make_parent(to, error) && (may_replace || keep_edited(to, name, error)) &&
        (rename(from, to) == 0 || error_set(error, "cannot write %s: %s", to, strerror(errno)));
    free(from);
    free(to);
    return moved;
}

/* The list is in a folder that may have come from anyone, so only these names are removed. */
static bool could_be_ours(const char *name)
{
    return !fnmatch("plots/*", name, FNM_PATHNAME) || !fnmatch("tables/*", name, FNM_PATHNAME);
}

static bool is_kept_plot(const struct output *output, const char *name)
{
    return output->keeps_old_plots && !fnmatch("plots/*", name, FNM_PATHNAME) &&
           fnmatch("*.gp", name, 0) != 0;
}

static bool was_replaced(const struct output *output, const char *name)
{
    return dictionary_find(&output->staged, name) < output->staged.count;
}

static bool write_list(struct output *output, struct error *error)
{
    struct buffer list;
    FILE *stream = buffer_open(&list);
    for (size_t i = 0; i < output->new_list.count; i++)
        fprintf(stream, "%s\n", output->new_list.words[i]);
    for (size_t i = 0; i < output->old_list.count; i++) {
        const char *line = output->old_list.words[i], *name = line + DIGEST_DIGITS + 1;
        if (!was_replaced(output, name) && is_kept_plot(output, name))
            fprintf(stream, "%s\n", line);
    }
    const bool written = output_write(output, list_name, buffer_close(&list), error);
    free(list.text);
    return written;
}

bool output_commit(struct output *output, struct error *error)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool fine = write_list(output, error);
    for (size_t i = 0; fine && i < output->staged.count; i++)
        if (strchr(output->staged.words[i], '.')) /* a figure's stem is not a file */
            fine = move_into_place(output, output->staged.words[i], error);
    for (size_t i = 0; fine && i < output->old_list.count; i++) {
        const char *name = output->old_list.words[i] + DIGEST_DIGITS + 1;
        if (!could_be_ours(name) || was_replaced(output, name) || is_kept_plot(output, name) ||
            !is_unedited(output, name))
            continue;
        char *path = alloc_format("%s/%s", output->folder, name);
        unlink(path);
        free(path);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return fine;
}

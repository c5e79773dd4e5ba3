#include "report/report.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/files.h"
#include "report/content/content.h"
#include "report/merge.h"
#include "report/output.h"
#include "report/plot/draw.h"
#include "report/plot/plot.h"
#include "results/output_folder.h"

#include <string.h>

static bool write_buffer(struct output *output, const char *stem, const char *ending,
                         struct buffer *buffer, struct error *error)
{
    char *name = alloc_format("%s.%s", stem, ending);
    const bool fine = output_write(output, name, buffer_close(buffer), error);
    free(buffer->text);
    free(name);
    return fine;
}

static bool write_item(struct output *output, const struct item *item, struct error *error)
{
    struct buffer text;
    if (item->kind != ITEM_FIGURE) {
        latex_write(buffer_open(&text), item);
        return write_buffer(output, item->name, "tex", &text, error);
    }
    plot_write_script(buffer_open(&text), item);
    char *svg = alloc_format("%s.svg", item->name), *pdf = alloc_format("%s.pdf", item->name);
    const bool fine = write_buffer(output, item->name, "gp", &text, error) &&
                      output_keep_edited(output, svg, error) &&
                      output_keep_edited(output, pdf, error);
    free(svg);
    free(pdf);
    return fine;
}

static void collect_figure(struct output *output, struct item *item)
{
    char *svg = alloc_format("%s.svg", item->name), *pdf = alloc_format("%s.pdf", item->name);
    item->svg = output_collect(output, svg);
    if (item->svg && !strstr(item->svg, "</svg>")) {
        free(item->svg);
        item->svg = NULL;
    }
    free(output_collect(output, pdf));
    free(svg);
    free(pdf);
}

/* A report without its plots is still a report. */
static void draw_figures(struct output *output, struct document *document)
{
    char **scripts = alloc_zeroed(document->item_count, sizeof *scripts);
    size_t count = 0;
    for (size_t i = 0; i < document->item_count; i++)
        if (document->items[i]->kind == ITEM_FIGURE && document->items[i]->name)
            scripts[count++] = alloc_format("%s.gp", basename(document->items[i]->name));
    char *folder = alloc_format("%s/plots", output->folder);
    struct error failure;
    if (!draw_scripts(folder, scripts, count, &failure)) {
        fprintf(stderr, "harness: %s, then run `harness report %s`\n", failure.message,
                output->folder);
        document_add(document, ITEM_WARNING,
                     "Note that %s, then run harness report on this folder.", failure.message);
    }
    for (size_t i = 0; i < document->item_count; i++)
        if (document->items[i]->kind == ITEM_FIGURE)
            collect_figure(output, document->items[i]);
    while (count)
        free(scripts[--count]);
    free(scripts);
    free(folder);
}

static bool write_files(struct output *output, struct document *document, struct error *error)
{
    for (size_t i = 0; i < document->item_count; i++)
        if (document->items[i]->name && !write_item(output, document->items[i], error))
            return false;
    draw_figures(output, document);
    struct buffer text;
    markdown_write(buffer_open(&text), document);
    if (!write_buffer(output, "summary", "md", &text, error))
        return false;
    html_write(buffer_open(&text), document);
    return write_buffer(output, "report", "html", &text, error);
}

static bool publish(struct report *data, const char *out, FILE *terminal, struct error *error)
{
    if (terminal) {
        struct document summary = {0};
        content_summary(&summary, data, terminal_width(terminal));
        terminal_write(terminal, &summary);
        fflush(terminal);
        document_free(&summary);
    }
    struct document document = {0};
    content_page(&document, data);
    struct output output;
    const bool fine = output_open(&output, out, error) && merge_write(&data->joined, out, error) &&
                      write_files(&output, &document, error);
    output_close(&output);
    document_free(&document);
    return fine;
}

bool report_build(const char *const *folders, size_t folder_count, const char *out, FILE *terminal,
                  struct error *error)
{
    struct report data;
    const bool fine =
        data_load(&data, folders, folder_count, error) && publish(&data, out, terminal, error);
    data_free(&data);
    return fine;
}

static char *choose_folder(const struct joined *joined, const char *out, struct error *error)
{
    const struct saved_run *first = joined->runs->parts;
    const bool alone =
        joined->run_count == 1 && joined->runs->part_count == 1 && first->owns_folder;
    if (alone && (!out || files_are_same(first->folder, out)))
        return alloc_format("%s", first->folder);
    return output_folder_make(out, "joined", "choose another folder", error);
}

char *report_rebuild(const char *const *folders, size_t folder_count, const char *out,
                     FILE *terminal, struct error *error)
{
    struct report data;
    char *folder = data_load(&data, folders, folder_count, error)
                       ? choose_folder(&data.joined, out, error)
                       : NULL;
    if (folder && !publish(&data, folder, terminal, error)) {
        free(folder);
        folder = NULL;
    }
    data_free(&data);
    return folder;
}

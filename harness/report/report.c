#include "report/report.h"

#include "base/files.h"
#include "report/content/content.h"
#include "report/merge.h"
#include "report/output.h"
#include "report/plot/draw.h"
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
    if (item->kind == ITEM_FIGURE)
        plot_write_script(buffer_open(&text), item, basename(item->name),
                          1 << PLOT_PDF | 1 << PLOT_SVG);
    else
        latex_write(buffer_open(&text), item, LATEX_ANY_WIDTH);
    return write_buffer(output, item->name, item->kind == ITEM_FIGURE ? "gp" : "tex", &text, error);
}

/* Returns false if gnuplot is there and fails. The rest of the report is written in any case. */
static bool draw_figures(struct output *output, struct document *document)
{
    struct dictionary scripts = {0};
    for (size_t i = 0; i < document->item_count; i++)
        if (document->items[i]->kind == ITEM_FIGURE && document->items[i]->name)
            dictionary_take(&scripts, alloc_format("%s.gp", basename(document->items[i]->name)));
    char *folder = alloc_format("%s/plots", output->staging);
    struct error failure = {"gnuplot wrote only part of a figure; see if the disk is full"};
    const enum draw_result result = draw_scripts(folder, scripts.words, scripts.count, &failure);
    size_t missing = 0;
    for (size_t i = 0; i < document->item_count; i++) {
        struct item *item = document->items[i];
        if (item->kind == ITEM_FIGURE)
            missing += !(item->svg = output_take_figure(output, item->name, item->script));
    }
    if (output->keeps_old_plots)
        fprintf(stderr, "harness: plots were not drawn: %s, then run `harness report %s`\n",
                failure.message, output->folder);
    if (missing)
        document_insert_warning(
            document, "Some plots are missing here, and any files for them in plots/ are "
                      "out of date. Run harness report on this folder where gnuplot works.");
    dictionary_free(&scripts);
    free(folder);
    return !output->keeps_old_plots || result == DRAW_NO_GNUPLOT;
}

static bool write_files(struct output *output, struct document *document, bool *drawn,
                        struct error *error)
{
    for (size_t i = 0; i < document->item_count; i++)
        if (document->items[i]->name && !write_item(output, document->items[i], error))
            return false;
    *drawn = draw_figures(output, document);
    struct buffer text;
    markdown_write(buffer_open(&text), document);
    if (!write_buffer(output, "summary", "md", &text, error))
        return false;
    html_write(buffer_open(&text), document);
    return write_buffer(output, "report", "html", &text, error) && output_commit(output, error);
}

static bool publish(struct report *report, const char *out, FILE *terminal, bool *drawn,
                    struct error *error)
{
    if (terminal) {
        struct document summary = {0};
        content_summary(&summary, report, terminal_width(terminal));
        terminal_write(terminal, &summary);
        fflush(terminal);
        document_free(&summary);
    }
    struct document page = {0};
    content_page(&page, report);
    struct output output;
    const bool fine = output_open(&output, out, error) &&
                      merge_write(&report->joined, out, error) &&
                      write_files(&output, &page, drawn, error);
    output_close(&output);
    document_free(&page);
    return fine;
}

bool report_build(const char *folder, FILE *terminal, struct error *error)
{
    struct report report;
    bool drawn;
    const bool fine = sections_load(&report, &folder, 1, error) &&
                      publish(&report, folder, terminal, &drawn, error);
    sections_free(&report);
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
    struct report report;
    char *folder = sections_load(&report, folders, folder_count, error)
                       ? choose_folder(&report.joined, out, error)
                       : NULL;
    bool drawn;
    if (folder && !(publish(&report, folder, terminal, &drawn, error) &&
                    (drawn || error_set(error, "the report in %s lacks some plots", folder)))) {
        free(folder);
        folder = NULL;
    }
    sections_free(&report);
    return folder;
}

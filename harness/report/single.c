#include "report/single.h"

#include "base/files.h"
#include "report/content/content.h"
#include "report/output.h"
#include "report/plot/draw.h"
#include "report/select.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum table_format { TABLE_TEX, TABLE_MARKDOWN, TABLE_CSV, TABLE_FORMAT_COUNT };
static const char *const table_endings[TABLE_FORMAT_COUNT] = {"tex", "md", "csv"};

/* The request, checked. */
struct single {
    const struct single_request *request;
    enum metric metric;
    enum latex_width width;
    int format; /* a table_format or a plot_format; -1 for the terminal, or for a script */
};

static bool check_out(struct single *single, struct error *error)
{
    const struct single_request *request = single->request;
    const char *out = request->out ? request->out : "", *dot = strrchr(out, '.');
    const char *ending = dot ? dot + 1 : "";
    single->format =
        request->is_table
            ? text_find(ending, table_endings, TABLE_FORMAT_COUNT, sizeof *table_endings)
            : text_find(ending, &plot_formats->ending, PLOT_FORMAT_COUNT, sizeof *plot_formats);
    if (single->format < 0 &&
        (request->is_table ? request->out != NULL : strcmp(ending, "gp") != 0))
        return error_set(error, "--out takes a file whose name ends in %s",
                         request->is_table ? ".tex, .md or .csv" : ".pdf, .svg, .png or .gp");
    const char *const saved[] = {row_schema.file_name, sample_schema.file_name,
                                 fact_schema.file_name};
    bool holds_a_run =
        text_find(basename(out), saved, COUNT_OF(saved), sizeof *saved) >= 0 && !access(out, F_OK);
    for (size_t i = 0; i < request->runs.count; i++)
        holds_a_run |= files_are_same(out, request->runs.items[i]);
    return !holds_a_run ||
           error_set(error, "--out: %s holds a saved run; choose another name", out);
}

static bool check_options(struct single *single, struct error *error)
{
    static const char *const widths[] = {[LATEX_COLUMN] = "column", [LATEX_PAGE] = "page"};
    const struct single_request *request = single->request;
    const int metric = text_find(request->y, &metrics->name, METRIC_COUNT, sizeof *metrics);
    if (metric < 0)
        return error_set(error,
                         "--y takes throughput, time, speedup, ceiling, error or scaling, not `%s`",
                         request->y);
    const int width = request->width
                          ? text_find(request->width, widths, COUNT_OF(widths), sizeof *widths)
                          : LATEX_ANY_WIDTH;
    if (width < 0)
        return error_set(error, "--width takes column or page, not `%s`", request->width);
    single->metric = (enum metric)metric;
    single->width = (enum latex_width)width;
    return check_out(single, error);
}

/* Writes beside the file first, so that it is never left half written. */
static bool replace_file(const char *path, const struct buffer *contents, struct error *error)
{
    char *fresh = alloc_format("%s.%d.tmp", path, getpid());
    FILE *stream = fopen(fresh, "wxe");
    bool written =
        stream && fwrite(contents->text, 1, contents->length, stream) == contents->length;
    written = stream && fclose(stream) == 0 && written && rename(fresh, path) == 0;
    if (!written) {
        error_set(error, "cannot write %s: %s", path, strerror(errno));
        unlink(fresh);
    }
    free(fresh);
    return written;
}

static bool draw(const struct item *item, enum plot_format format, struct buffer *drawing,
                 struct error *error)
{
    const char *parent = getenv("TMPDIR");
    char *folder = alloc_format("%s/harness-XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (!mkdtemp(folder)) {
        error_set(error, "cannot make the folder %s: %s", folder, strerror(errno));
        free(folder);
        return false;
    }
    char *path = alloc_format("%s/figure.gp", folder);
    char *name = alloc_format("figure.%s", plot_formats[format].ending);
    struct buffer script;
    plot_write_script(buffer_open(&script), item, "figure", 1u << format);
    const bool drawn = files_write(path, buffer_close(&script), error) &&
                       (draw_scripts(folder, (char *[]){"figure.gp"}, 1, error) == DRAW_DONE ||
                        error_prefix(error, "the plot was not drawn: ")) &&
                       (draw_read(folder, name, format, drawing) ||
                        error_set(error, "gnuplot wrote only part of %s/%s", folder, name));
    output_remove_folder(folder);
    free(script.text);
    free(name);
    free(path);
    free(folder);
    return drawn;
}

static bool render(const struct single *single, const struct document *document,
                   struct buffer *contents, struct error *error)
{
    const struct single_request *request = single->request;
    const struct item *item = document->items[0];
    if (!request->is_table && single->format >= 0)
        return draw(item, (enum plot_format)single->format, contents, error);
    FILE *stream = buffer_open(contents);
    if (!request->is_table) {
        char *name = alloc_format("%s", basename(request->out));
        *strrchr(name, '.') = '\0';
        char *stem = escape_file_name(name);
        plot_write_script(stream, item, stem, 1 << PLOT_PDF);
        free(stem);
        free(name);
    } else if (single->format == TABLE_TEX) {
        if (latex_write(stream, item, single->width) && single->width != LATEX_PAGE)
            fprintf(stderr,
                    "harness: %s is too wide for one column of a paper; put it in a table*%s\n",
                    request->out, single->width == LATEX_COLUMN ? "" : ", or add --width column");
    } else if (single->format == TABLE_MARKDOWN) {
        markdown_write(stream, document);
    } else {
        csv_write_table(stream, &item->table);
    }
    buffer_close(contents);
    return true;
}

static bool check_grid(const struct single *single, const struct grid *grid, struct error *error)
{
    const struct single_request *request = single->request;
    if (!grid->x_count)
        return error_set(error, "none of these rows ran with a value of `%s`", request->x);
    const struct dictionary *replaced = &grid->request.naming->replaced;
    free(metric_baseline(grid)); /* a label may be for the baseline alone */
    for (size_t i = 0; i < request->labels.count; i++)
        if (dictionary_find(replaced, request->labels.items[i]) == replaced->count)
            return error_set(error,
                             "--label %s replaces nothing; write OLD=NEW, where OLD is a backend "
                             "or a label such as `%s`",
                             request->labels.items[i], grid->curves->label);
    if (single->metric == METRIC_SCALING && !grid->is_numeric)
        return error_set(error, "--y scaling needs an x whose values are numbers");
    const bool too_many = plot_has_lines(grid) ? grid->curve_count > PLOT_MOST_LINES
                                               : grid->curve_count * grid->x_count > PLOT_MOST_BARS;
    return request->is_table || !too_many ||
           error_set(error,
                     "a figure holds %d lines or %d bars, and this one has %zu, from `%s` to `%s`; "
                     "narrow it with --where or --best",
                     PLOT_MOST_LINES, PLOT_MOST_BARS,
                     grid->curve_count * (plot_has_lines(grid) ? 1 : grid->x_count),
                     grid->curves->label, grid->curves[grid->curve_count - 1].label);
}

static bool write_grid(const struct single *single, const struct grid *grid, struct error *error)
{
    const struct single_request *request = single->request;
    const struct figure figure = {
        grid, single->metric, 0, grid->curve_count, request->title, single->width == LATEX_PAGE};
    struct document document = {0};
    struct item *item = request->is_table ? content_grid(&document, grid, single->metric)
                                          : plot_add(&document, &figure);
    if (!item)
        return error_set(error, "these rows have no %s to show%s", metrics[single->metric].name,
                         single->metric == METRIC_SPEEDUP ? "; choose another --baseline"
                         : single->metric == METRIC_ERROR ? ": every result is exact"
                                                          : "");
    if (request->is_table && request->title) {
        free(item->text);
        item->text = alloc_format("%s", request->title);
    }
    struct buffer contents = {0};
    if (!request->out)
        terminal_write(stdout, &document);
    const bool written = !request->out || (render(single, &document, &contents, error) &&
                                           replace_file(request->out, &contents, error));
    free(contents.text);
    document_free(&document);
    return written;
}

static bool write_rows(const struct single *single, const struct joined *joined,
                       const struct row_list *rows, struct error *error)
{
    const struct single_request *request = single->request;
    struct row_key *best = alloc_zeroed(request->best.count, sizeof *best);
    bool fine = select_require_key(rows, "--x", request->x, error);
    for (size_t i = 0; fine && i < request->best.count; i++) {
        best[i] = row_key_named(request->best.items[i]);
        fine = select_require_key(rows, "--best", best[i].name, error) &&
               (best[i].kind == ROW_KEY_PARAM || !strcasecmp(best[i].name, "variant") ||
                error_set(error, "--best takes a parameter or `variant`, not `%s`", best[i].name));
    }
    struct naming naming = {&joined->user_labels, request->labels.items,
                            .replacement_count = request->labels.count};
    const struct grid_request wanted = {x_axis_over(request->x, rows), best, request->best.count,
                                        .naming = &naming};
    struct grid grid = {0};
    fine = fine && grid_build(&grid, rows, &wanted, error) && check_grid(single, &grid, error) &&
           write_grid(single, &grid, error);
    grid_free(&grid);
    dictionary_free(&naming.replaced);
    dictionary_free(&naming.styles);
    free(best);
    return fine;
}

bool single_write(const struct single_request *request, struct error *error)
{
    struct single single = {.request = request};
    struct joined joined = {0};
    struct row_list rows = {0};
    bool fine = check_options(&single, error) &&
                join_load(&joined, request->runs.items, request->runs.count, error) &&
                (!request->baseline || select_baseline(&joined, request->baseline, error));
    for (size_t r = 0; fine && r < joined.run_count; r++)
        for (size_t i = 0; i < joined.runs[r].whole.row_count; i++)
            row_list_add(&rows, &joined.runs[r].whole.rows[i]);
    for (size_t i = 0; fine && i < request->where.count; i++)
        fine = select_where(&rows, request->where.items[i], error);
    fine = fine && write_rows(&single, &joined, &rows, error);
    free(rows.items);
    join_free(&joined);
    return fine;
}

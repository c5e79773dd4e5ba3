/* A table as booktabs tabulars, to \input inside a float or outside one. */
#include "report/format/document.h"
#include "report/format/escape.h"

#include <stdlib.h>
#include <sys/param.h>

/* How many characters at \footnotesize fit one column of IEEEtran or acmart, and a page. A larger
 * table becomes several tabulars. */
enum { COLUMN_CHARACTERS = 64, PAGE_CHARACTERS = 104, PAGE_LINES = 40, GAP = 2, PROSE = 50 };

struct tabular {
    size_t first_line, end_line, first_column, end_column;
};

static bool shows(const struct table *table, struct tabular tabular, size_t column)
{
    return column < table->label_count || column >= tabular.first_column;
}

static void put_stacked(FILE *stream, const char *heading)
{
    fputs("\\begin{tabular}[b]{@{}r@{}}", stream);
    table_write_stacked(stream, LANGUAGE_LATEX, heading, "\\\\");
    fputs("\\end{tabular}", stream);
}

static void put_line(FILE *stream, const struct table *table, struct tabular tabular, size_t line)
{
    if (line > tabular.first_line && table_cell(table, line, 0)->starts_group)
        fputs("\\midrule\n", stream);
    for (size_t column = 0; column < tabular.end_column; column++) {
        if (!shows(table, tabular, column))
            continue;
        const struct cell *cell = table_cell(table, line, column);
        fputs(column ? " & " : "", stream);
        fputs(table->alignments[column] == ALIGN_PROSE ? "\\raggedright " : "", stream);
        fputs(cell->bold ? "\\textbf{" : "", stream);
        if (line == 0 && cell->text[table_heading_break(cell->text)])
            put_stacked(stream, cell->text);
        else
            (cell->has_powers ? escape_write_powers : escape_write)(stream, LANGUAGE_LATEX,
                                                                    cell->text);
        fputs(cell->bold ? "}" : "", stream);
        if (cell->marks) {
            fputs("\\makebox[0pt][l]{\\scriptsize ", stream);
            escape_write(stream, LANGUAGE_LATEX, mark_signs(cell->marks).text);
            fputc('}', stream);
        }
    }
    /* \raggedright redefines \\. */
    const bool ragged = table->alignments[tabular.end_column - 1] == ALIGN_PROSE;
    fputs(ragged ? " \\tabularnewline\n" : " \\\\\n", stream);
}

/* The width is only estimated here, so TeX shrinks a tabular that turns out too wide. */
static void put_tabular(FILE *stream, const struct table *table, struct tabular tabular,
                        const char *footnote)
{
    fputs("\\setbox0=\\hbox{\\begin{tabular}{@{}", stream);
    for (size_t column = 0; column < tabular.end_column; column++) {
        if (table->alignments[column] == ALIGN_PROSE)
            fprintf(stream, "p{%dem}", PROSE / 2);
        else if (shows(table, tabular, column))
            fputc(table->alignments[column] == ALIGN_RIGHT ? 'r' : 'l', stream);
    }
    fputs("}\n\\toprule\n", stream);
    put_line(stream, table, tabular, 0);
    fputs("\\midrule\n", stream);
    for (size_t line = tabular.first_line; line < tabular.end_line; line++)
        put_line(stream, table, tabular, line);
    fputs("\\bottomrule\n\\end{tabular}}%\n"
          "\\noindent\\ifdim\\wd0>\\linewidth\\resizebox{\\linewidth}{!}{\\box0}"
          "\\else\\box0\\fi\\par\n",
          stream);
    if (*footnote) {
        fputs("\\smallskip\\noindent ", stream);
        escape_write(stream, LANGUAGE_LATEX, footnote);
        fputs("\\par\n", stream);
    }
}

/* In characters: of the whole table, or of its widest strip where strips have this much room. */
static size_t widest_strip(const struct table *table, const size_t *widths, size_t room)
{
    size_t widest = 0;
    for (size_t first = table->label_count, end; first < table->column_count; first = end) {
        end = table_strip_end(table, widths, first, room, GAP);
        size_t width = 0;
        for (size_t column = 0; column < end; column++)
            if (column < table->label_count || column >= first)
                width += (column ? GAP : 0) +
                         (table->alignments[column] == ALIGN_PROSE ? PROSE : widths[column]);
        widest = MAX(widest, width);
    }
    return widest;
}

bool latex_write(FILE *stream, const struct item *item, enum latex_width width)
{
    if (item->kind != ITEM_TABLE) {
        escape_write(stream, LANGUAGE_LATEX, item->text);
        fputc('\n', stream);
        return false;
    }
    const struct table *table = &item->table;
    size_t *widths = table_widths(table, true);
    const size_t room = width == LATEX_COLUMN ? COLUMN_CHARACTERS : PAGE_CHARACTERS;
    const bool is_wide = widest_strip(table, widths, room) > COLUMN_CHARACTERS;
    fprintf(stream, "%% %s Needs \\usepackage{booktabs,graphicx}.\n%% \\caption{",
            is_wide ? "Page-wide: in two columns, put it in a table*." : "Fits one column.");
    escape_write(stream, LANGUAGE_LATEX, item->text);
    fputs("}\n{\\footnotesize\\setlength{\\tabcolsep}{4pt}%\n", stream);
    const size_t line_count = table_line_count(table);
    const bool wraps = table->alignments[table->column_count - 1] == ALIGN_PROSE;
    const size_t step = wraps ? PAGE_LINES / 5 : PAGE_LINES;
    char *footnote = table_footnote(table);
    for (size_t first = table->label_count, end; first < table->column_count; first = end) {
        end = table_strip_end(table, widths, first, room, GAP);
        for (size_t line = 1; line < line_count; line += step) {
            const bool is_last = end == table->column_count && line + step >= line_count;
            fputs(line > 1 || first > table->label_count ? "\\medskip\n" : "", stream);
            put_tabular(stream, table,
                        (struct tabular){line, MIN(line + step, line_count), first, end},
                        is_last ? footnote : "");
        }
    }
    fputs("}\n", stream);
    free(footnote);
    free(widths);
    return is_wide;
}

/* A table as booktabs tabulars, to \input inside a float or outside one. */

#include "report/format/document.h"
#include "report/format/escape.h"

#include <stdlib.h>
#include <sys/param.h>

/* What fits an article's page at 10 points, and in smaller type. A larger table becomes several
 * tabulars. */
enum { PAGE_CHARACTERS = 70, SMALL_CHARACTERS = 96, PAGE_LINES = 40, GAP = 2, LEAST_PROSE = 20 };

struct tabular {
    size_t first_line, end_line, first_column, end_column;
    const size_t *widths;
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

/* Prose shares the room that the other columns leave. Returns the width, in characters. */
static size_t put_preamble(FILE *stream, const struct table *table, struct tabular tabular)
{
    size_t fixed = 0, prose_count = 0;
    for (size_t column = 0; column < tabular.end_column; column++) {
        if (table->alignments[column] == ALIGN_PROSE)
            prose_count++;
        else if (shows(table, tabular, column))
            fixed += tabular.widths[column] + GAP;
    }
    const size_t share = (PAGE_CHARACTERS - MIN(fixed, PAGE_CHARACTERS)) / MAX(prose_count, 1);
    const size_t prose = MAX(share, LEAST_PROSE + GAP) - GAP;
    fputs("\\begin{tabular}{", stream);
    for (size_t column = 0; column < tabular.end_column; column++) {
        if (table->alignments[column] == ALIGN_PROSE)
            fprintf(stream, "p{%.1fem}", 0.45 * (double)prose);
        else if (shows(table, tabular, column))
            fputc(table->alignments[column] == ALIGN_RIGHT ? 'r' : 'l', stream);
    }
    fputs("}\n\\toprule\n", stream);
    return fixed + prose_count * (prose + GAP);
}

static void put_tabular(FILE *stream, const struct table *table, struct tabular tabular,
                        const char *footnote)
{
    const size_t width = put_preamble(stream, table, tabular);
    put_line(stream, table, tabular, 0);
    fputs("\\midrule\n", stream);
    for (size_t line = tabular.first_line; line < tabular.end_line; line++)
        put_line(stream, table, tabular, line);
    fputs("\\bottomrule\n", stream);
    if (*footnote) {
        fprintf(stream, "\\multicolumn{%zu}{p{%.1fem}}{\\footnotesize ",
                table->label_count + tabular.end_column - tabular.first_column,
                0.42 * (double)(MIN(MAX(width, 30), PAGE_CHARACTERS) - GAP));
        escape_write(stream, LANGUAGE_LATEX, footnote);
        fputs("}\n", stream);
    }
    fputs("\\end{tabular}\n", stream);
}

void latex_write(FILE *stream, const struct item *item)
{
    fputs(item->kind == ITEM_TABLE ? "% Needs \\usepackage{booktabs}.\n% \\caption{" : "", stream);
    escape_write(stream, LANGUAGE_LATEX, item->text);
    fputs(item->kind == ITEM_TABLE ? "}\n" : "\n", stream);
    if (item->kind != ITEM_TABLE)
        return;
    const struct table *table = &item->table;
    const size_t line_count = table_line_count(table);
    const bool wraps = table->alignments[table->column_count - 1] == ALIGN_PROSE;
    const size_t step = wraps ? PAGE_LINES / 5 : PAGE_LINES;
    size_t *widths = table_widths(table, true);
    size_t width = 0;
    for (size_t column = 0; column < table->column_count; column++)
        width += GAP + (table->alignments[column] == ALIGN_PROSE ? LEAST_PROSE : widths[column]);
    const bool small = width > PAGE_CHARACTERS;
    fputs(small ? "{\\footnotesize\\setlength{\\tabcolsep}{3.5pt}%\n" : "", stream);
    char *footnote = table_footnote(table);
    for (size_t first = table->label_count, end; first < table->column_count; first = end) {
        end = table_strip_end(table, widths, first, SMALL_CHARACTERS, GAP);
        for (size_t line = 1; line < line_count; line += step) {
            if (line > 1 || first > table->label_count)
                fputs("\\par\\medskip\n", stream);
            put_tabular(stream, table,
                        (struct tabular){line, MIN(line + step, line_count), first, end, widths},
                        footnote);
        }
    }
    fputs(small ? "}\n" : "", stream);
    free(footnote);
    free(widths);
}

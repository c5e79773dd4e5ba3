/* A table as CSV for other programs: plain numbers with all their digits, and no marks. */
#include "report/format/document.h"
#include "results/records.h"

#include <math.h>

void csv_write_table(FILE *stream, const struct table *table)
{
    for (size_t line = 0; line < table_line_count(table) - table->summary_line_count; line++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const struct cell *cell = table_cell(table, line, column);
            if (!isnan(cell->number))
                fprintf(stream, column ? "%.7g" : "%.15g", cell->number);
            else if (!cell->is_missing)
                records_write_text(stream, cell->text, true);
            fputc(column + 1 < table->column_count ? ',' : '\n', stream);
        }
    }
}

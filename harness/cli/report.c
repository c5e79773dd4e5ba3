/* harness report: tables, plots and a page from saved runs. */
#include "cli/commands.h"

#include "report/report.h"

#include <stdlib.h>

static int run(int argc, char **argv)
{
    const char *out = NULL;
    bool quiet = false;
    const struct command_option table[] = {
        {"out", "DIR",
         "a new or empty folder to write to. By default one run is reported in its own folder, and "
         "several under reports/joined/",
         .text = &out},
        {"quiet", NULL, "print no summary", .flag = &quiet},
        {0}};
    const struct arguments runs = command_parse(&report_command, table, argc, argv);
    if (runs.count == 0)
        return command_fail(EXIT_USAGE, "name the folder of a run; see `harness report --help`");
    struct error error;
    char *folder = report_rebuild(runs.items, runs.count, out, quiet ? NULL : stdout, &error);
    if (!folder)
        return command_fail(EXIT_USAGE, "%s", error.message);
    printf("%sReport: %s/report.html\n", quiet ? "" : "\n", folder);
    free(folder);
    return EXIT_FINE;
}

const struct command report_command = {
    .name = "report",
    .operands = "DIR...",
    .summary = "tables, plots and a page from saved runs",
    .description = "Makes report.html, summary.md, tables/ and plots/ from saved runs. Shards of "
                   "one run are joined, and other runs are set side by side.",
    .run = run,
};

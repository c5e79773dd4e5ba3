/* harness compare: what became faster or slower between two saved runs. */
#include "cli/commands.h"

#include "compare/compare.h"

#include <stdlib.h>
#include <string.h>

/* Without its sign, 0.05 could be meant as a fraction or as a percentage. */
static bool parse_threshold(const char *text, double *threshold, struct error *error)
{
    char *end;
    const double percent = strtod(text, &end);
    *threshold = percent / 100;
    if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= 1e6))
        return error_set(error, "--threshold takes a percentage such as 5%% or 2.5%%, not `%s`",
                         text);
    return *end || percent == 0 || percent >= 1 ||
           error_set(error, "--threshold %s is ambiguous: write %g%% or %g%%", text, percent,
                     100 * percent);
}

static int run(int argc, char **argv)
{
    const char *percent = "5%";
    const struct command_option table[] = {{"threshold", "PERCENT",
                                            "the change that matters, such as 10% (default 5%)",
                                            .text = &percent},
                                           {0}};
    const struct arguments runs = command_parse(&compare_command, table, argc, argv);
    double threshold;
    struct error error;
    if (!parse_threshold(percent, &threshold, &error))
        return command_fail(EXIT_USAGE, "%s", error.message);
    if (runs.count != 2)
        return command_fail(EXIT_USAGE, "name two runs; see `harness compare --help`");
    struct comparison comparison;
    int status = EXIT_FINE;
    if (!compare_load(&comparison, runs.items[0], runs.items[1], threshold, &error)) {
        status = command_fail(EXIT_USAGE, "%s", error.message);
    } else {
        compare_print(&comparison, stdout);
        if (comparison.counts[CHANGE_SLOWER] || comparison.counts[CHANGE_BROKEN])
            status = EXIT_FAILED;
        else if (!compare_has_times(&comparison))
            status = EXIT_USAGE;
    }
    compare_free(&comparison);
    return status;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "faster, slower or the same, row by row",
    .description = "Says of each row whether it is faster, slower or not clearly changed. OLD and "
                   "NEW are the folders of runs, or results.csv files. Exits with 1 if a row is "
                   "slower or is no longer ok.",
    .run = run,
};

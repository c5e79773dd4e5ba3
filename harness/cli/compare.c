/* harness compare: what became faster or slower between two builds. */
#include "cli/commands.h"

#include "base/alloc.h"
#include "cli/run.h"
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

static int conclude(struct comparison *comparison, bool loaded, const struct error *error)
{
    static const enum exit_status statuses[] = {[COMPARE_PASSED] = EXIT_FINE,
                                                [COMPARE_REGRESSION] = EXIT_FAILED,
                                                [COMPARE_NOTHING] = EXIT_USAGE,
                                                [COMPARE_UNDECIDED] = EXIT_UNDECIDED};
    if (loaded)
        compare_print(comparison, stdout);
    const int status = loaded ? (int)statuses[compare_outcome(comparison)]
                              : command_fail(EXIT_USAGE, "%s", error->message);
    compare_free(comparison);
    return status;
}

static bool prepare_plan(struct plan *plan, void *threshold, struct error *error)
{
    return compare_prepare_plan(plan, *(double *)threshold, error);
}

static int conclude_run(const char *folder, void *threshold)
{
    printf("Results: %s\n\n", folder);
    struct comparison comparison;
    struct error error;
    return conclude(&comparison,
                    compare_interleaved(&comparison, folder, *(double *)threshold, &error), &error);
}

/* The entry under the side's label, in place of any that it has. The caller frees it. */
static char *relabel(enum side side, const char *entry)
{
    const size_t label = strcspn(entry, "=/");
    entry += entry[label] == '=' ? label + 1 : 0;
    return alloc_format(strpbrk(entry, "\"'") ? "%s=%s" : "%s=\"%s\"", compare_labels[side], entry);
}

static int run_interleaved(struct run_options *options, struct arguments builds,
                           struct arguments settings)
{
    char *old = relabel(SIDE_OLD, builds.items[0]), *new = relabel(SIDE_NEW, builds.items[1]);
    char *backends = alloc_format("backends=%s, %s", old, new);
    const char **overrides = alloc_zeroed(settings.count + 2, sizeof *overrides);
    overrides[0] = backends;
    overrides[1] = "baseline=old";
    for (size_t i = 0; i < settings.count; i++)
        overrides[2 + i] = settings.items[i];
    options->plan.overrides = overrides;
    options->plan.override_count = settings.count + 2;
    const int status = run_file(options);
    free(overrides);
    free(backends);
    free(new);
    free(old);
    return status;
}

static int run(int argc, char **argv)
{
    const char *percent = "5%";
    double threshold;
    /* argv starts at the command's name, and the program's comes before that. */
    struct run_options options = {.shard = {1, 1},
                                  .arguments = argv - 1,
                                  .prepare = prepare_plan,
                                  .conclude = conclude_run,
                                  .context = &threshold};
    struct arguments only = {0}, settings = {0};
    const struct command_option table[] = {
        {"threshold", "PERCENT", "the change that matters, such as 10% (default 5%)",
         .text = &percent},
        {"run", "FILE.ini", "run this file's cases on OLD and NEW, interleaved",
         .text = &options.plan.path},
        {"only", "SECTION", "with --run: run only this section; may be repeated", .list = &only},
        {"set", "KEY=VALUE", "with --run: override a key; may be repeated", .list = &settings},
        {"out", "DIR", "with --run: save the run in this new or empty folder",
         .text = &options.out},
        {0}};
    const struct arguments sides = command_parse(&compare_command, table, argc, argv);
    struct error error;
    if (!parse_threshold(percent, &threshold, &error))
        return command_fail(EXIT_USAGE, "%s", error.message);
    if (sides.count != 2)
        return command_fail(EXIT_USAGE, "name two %s; see `harness compare --help`",
                            options.plan.path ? "backends" : "runs");
    options.plan.only = only.items;
    options.plan.only_count = only.count;
    if (options.plan.path)
        return run_interleaved(&options, sides, settings);
    if (only.count || settings.count || options.out)
        return command_fail(EXIT_USAGE, "--only, --set and --out need --run");
    struct comparison comparison;
    return conclude(
        &comparison,
        compare_separate(&comparison, sides.items[0], sides.items[1], threshold, &error), &error);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "--run FILE.ini OLD NEW\nOLD NEW",
    .summary = "did a new build get slower?",
    .description =
        "Says of each row whether NEW is faster than OLD, slower or unchanged. With --run, OLD and "
        "NEW are backends, as in an experiment file; use that as a gate. Without it they are saved "
        "runs, between which only large changes can be told."
        "\vExit status: 0 unchanged or faster; 1 a regression; 2 bad usage, or nothing to compare; "
        "3 cannot tell.",
    .run = run,
};

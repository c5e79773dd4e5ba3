/* `harness FILE.ini` */
#include "cli/commands.h"

#include "base/alloc.h"
#include "cli/dry_run.h"
#include "pool/catalog.h"
#include "pool/interrupt.h"
#include "pool/threads.h"
#include "report/report.h"
#include "run/run.h"

#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Usage: harness FILE.ini [OPTION]...\n"
    "       harness COMMAND [ARGUMENT]...\n"
    "\n"
    "Times reduce, scan, fold and saxpy on each backend that the experiment file names,\n"
    "checks every answer, and writes CSV, tables and plots to reports/FILE/TIME/.\n"
    "\n"
    "  --out DIR          write there instead; it must be new or empty\n"
    "  --only SECTION     run this section alone; may be repeated\n"
    "  --set KEY=VALUE    override a key in every section; may be repeated\n"
    "  --dry-run          check the file and list its cases, but run nothing\n"
    "  --strict           exit with 1 if a row is skipped or inexact\n"
    "  --resume           finish the last run of this file, or the one in --out\n"
    "  --shard K/N        run the K-th of N parts, from 1\n"
    "  --wrap COMMAND     start each backend under a debugger or sanitizer\n"
    "  --quiet            no progress bar and no summary\n"
    "  --help, --version\n"
    "\n"
    "Commands, each with its own --help:\n"
    "  list               backends, devices, variants and parameters\n"
    "  check BACKEND      test a backend against the reference\n"
    "  report DIR...      tables, plots and a page from saved runs\n"
    "  compare OLD NEW    faster, slower or the same, row by row\n"
    "  new-backend DIR    write a backend project to start from\n"
    "\n"
    "Exit status: 0 fine; 1 a row failed, or none ran; 2 bad usage, input or output;\n"
    "128+N after signal N.\n";

struct options {
    struct plan_request plan;
    const char *out, *wrapper;
    struct shard shard;
    bool dry_run, strict, resume, quiet, help;
    char **arguments; /* as typed, before getopt sorts them */
};

static bool parse_shard(const char *text, struct shard *shard)
{
    int end = 0;
    return strspn(text, "0123456789/") == strlen(text) &&
           sscanf(text, "%7u/%7u%n", &shard->number, &shard->count, &end) == 2 && !text[end] &&
           shard->number >= 1 && shard->number <= shard->count;
}

/* `only` and `overrides` have room for every argument. */
static int parse_options(int argc, char **argv, struct options *options, const char **only,
                         const char **overrides)
{
    static const struct option known[] = {{"out", required_argument, NULL, 'o'},
                                          {"only", required_argument, NULL, 'n'},
                                          {"set", required_argument, NULL, 's'},
                                          {"shard", required_argument, NULL, 'k'},
                                          {"wrap", required_argument, NULL, 'w'},
                                          {"dry-run", no_argument, NULL, 'd'},
                                          {"strict", no_argument, NULL, 't'},
                                          {"resume", no_argument, NULL, 'r'},
                                          {"quiet", no_argument, NULL, 'q'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    for (int letter; (letter = getopt_long(argc, argv, "hq", known, NULL)) != -1;) {
        if (letter == '?')
            return command_fail(EXIT_USAGE, "`harness --help` lists the options");
        if (letter == 'k' && !parse_shard(optarg, &options->shard))
            return command_fail(EXIT_USAGE, "--shard takes K/N, with K from 1 to N, not `%s`",
                                optarg);
        if (letter == 'n')
            only[options->plan.only_count++] = optarg;
        if (letter == 's')
            overrides[options->plan.override_count++] = optarg;
        options->out = letter == 'o' ? optarg : options->out;
        options->wrapper = letter == 'w' ? optarg : options->wrapper;
        options->dry_run |= letter == 'd';
        options->strict |= letter == 't';
        options->resume |= letter == 'r';
        options->quiet |= letter == 'q';
        options->help |= letter == 'h';
    }
    if (!options->help && argc - optind != 1)
        return command_fail(EXIT_USAGE, "give one experiment file, such as "
                                        "configs/reduce_sweep.ini; `harness --help` says more");
    options->plan.path = argv[optind];
    return EXIT_FINE;
}

static int judge_run(const struct folder *folder, const struct options *options, size_t case_count)
{
    size_t timed = 0, failed = 0, rows = 0;
    for (int status = 0; status < STATUS_COUNT; status++) {
        const size_t count = folder_status_count(folder, (enum status)status);
        rows += count;
        timed += status_has_time((enum status)status) ? count : 0;
        failed += status_is_failure((enum status)status) ? count : 0;
    }
    const size_t doubtful =
        folder_status_count(folder, STATUS_SKIPPED) + folder_status_count(folder, STATUS_INEXACT);
    if (failed)
        return command_fail(EXIT_FAILED, "%zu of %zu rows failed", failed, rows);
    if (!rows && options->shard.count > case_count)
        return command_fail(EXIT_FAILED,
                            "no row ran: the experiment has only %zu cases for %u shards",
                            case_count, options->shard.count);
    if (!timed)
        return command_fail(EXIT_FAILED, "no row ran");
    if (options->strict && doubtful)
        return command_fail(EXIT_FAILED, "--strict: %zu of %zu rows are skipped or inexact",
                            doubtful, rows);
    return EXIT_FINE;
}

static int run_into(struct folder *folder, const struct plan *plan, const struct options *options)
{
    const char *path = folder_path(folder);
    struct error error;
    struct pool *pool = pool_create(folder_log_fd(folder), options->wrapper);
    const bool written =
        run_plan(plan, options->shard, pool, folder, !options->quiet && !options->wrapper, &error);
    const bool wrapper_fine = pool_destroy(pool);
    if (!written || interrupt_signal()) {
        command_fail(EXIT_USAGE, "%s", written ? "interrupted" : error.message);
        fprintf(stderr, "Finished rows are in %s. To do the rest, add: --resume --out %s\n", path,
                path);
        return written ? EXIT_SIGNAL + interrupt_signal() : EXIT_USAGE;
    }
    interrupt_release();
    signal(SIGPIPE, SIG_IGN); /* the report's files matter more than who reads the summary */
    if (!report_build(&path, 1, path, options->quiet ? NULL : stdout, &error))
        return command_fail(EXIT_USAGE, "%s", error.message);
    printf("%sResults: %s\n", options->quiet ? "" : "\n", path);
    fflush(stdout);
    if (!wrapper_fine)
        return command_fail(EXIT_FAILED, "`%s` ended with a failure", options->wrapper);
    return judge_run(folder, options, plan->case_count);
}

static int run_experiment(const struct plan *plan, const struct options *options)
{
    const struct folder_request request = {
        .experiment_path = options->plan.path,
        .out = options->out,
        .resume = options->resume,
        .experiment_text = plan->text,
        .fingerprint = plan->fingerprint,
        .row_count = plan->row_count,
        .case_count = plan->case_count,
        .shard = options->shard.number,
        .shard_count = options->shard.count,
        .arguments = options->arguments,
    };
    struct error error;
    threads_print_ignored(stderr);
    interrupt_catch();
    struct folder *folder = folder_open(&request, &error);
    if (!folder)
        return command_fail(EXIT_USAGE, "%s", error.message);
    const int status = run_into(folder, plan, options);
    folder_close(folder);
    return status;
}

static int load_and_run(struct options *options)
{
    struct catalog catalog;
    struct plan plan;
    struct error error;
    int status = EXIT_FINE;
    catalog_open(&catalog);
    options->plan.lookup = catalog_find;
    options->plan.catalog = &catalog;
    if (!plan_load(&plan, &options->plan, &error))
        status = command_fail(EXIT_USAGE, "%s", error.message);
    else if (options->dry_run)
        dry_run_print(&plan, options->shard);
    else
        status = run_experiment(&plan, options);
    plan_free(&plan);
    catalog_close(&catalog);
    return status;
}

int command_run(int argc, char **argv)
{
    const size_t slots = (size_t)argc + 1;
    const char **only = alloc_zeroed(slots, sizeof *only);
    const char **overrides = alloc_zeroed(slots, sizeof *overrides);
    struct options options = {.plan = {.only = only, .overrides = overrides},
                              .shard = {1, 1},
                              .arguments = alloc_zeroed(slots, sizeof *argv)};
    memcpy(options.arguments, argv, slots * sizeof *argv);
    int status = parse_options(argc, argv, &options, only, overrides);
    if (status == EXIT_FINE && options.help)
        fputs(HELP, stdout);
    else if (status == EXIT_FINE)
        status = load_and_run(&options);
    free(options.arguments);
    free(only);
    free(overrides);
    return status;
}

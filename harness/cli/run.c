/* `harness FILE.ini` */
#include "cli/run.h"

#include "base/files.h"
#include "cli/commands.h"
#include "cli/dry_run.h"
#include "pool/catalog.h"
#include "pool/interrupt.h"
#include "pool/threads.h"
#include "report/report.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static bool parse_shard(const char *text, struct shard *shard)
{
    int end = 0;
    return strspn(text, "0123456789/") == strlen(text) &&
           sscanf(text, "%7u/%7u%n", &shard->number, &shard->count, &end) == 2 && !text[end] &&
           shard->number >= 1 && shard->number <= shard->count;
}

static int judge_run(const struct folder *folder, const struct run_options *options,
                     size_t case_count)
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

/* Says what was taken from each data file, and records that in the run's folder if there is one. */
static bool describe_inputs(const struct plan *plan, FILE *stream, struct folder *folder,
                            struct error *error)
{
    struct dictionary lines = {0};
    for (size_t i = 0; i < plan->section_count; i++) {
        input_describe(plan->sections[i].input, &lines);
        segments_file_describe(&plan->sections[i].segments, &lines);
    }
    bool written = true;
    for (size_t i = 0; written && i < lines.count; i++) {
        fprintf(stream, "%s\n", lines.words[i]);
        written = !folder || folder_add_fact(folder, "input_file", lines.words[i], error);
    }
    dictionary_free(&lines);
    return written;
}

static int run_into(struct folder *folder, const struct plan *plan,
                    const struct run_options *options)
{
    const char *path = folder_path(folder);
    struct error error;
    struct pool *pool = pool_create(folder_log_fd(folder), options->wrapper);
    const bool written =
        describe_inputs(plan, stderr, folder, &error) &&
        run_plan(plan, options->shard, pool, folder, !options->quiet && !options->wrapper, &error);
    struct error close_error;
    const bool closed = pool_destroy(pool, &close_error);
    if (!written || interrupt_signal()) {
        command_fail(EXIT_USAGE, "%s", written ? "interrupted" : error.message);
        char *options_text =
            text_shell_command((char *[]){"--resume", "--out", (char *)path, NULL});
        if (files_exist_in(path) && !options->conclude)
            fprintf(stderr, "Finished rows are in %s. To do the rest, add: %s\n", path,
                    options_text);
        free(options_text);
        return written ? EXIT_SIGNAL + interrupt_signal() : EXIT_USAGE;
    }
    interrupt_release();
    if (options->conclude)
        return options->conclude(path, options->context);
    signal(SIGPIPE, SIG_IGN); /* the report's files matter more than who reads the summary */
    if (!report_build(path, options->quiet ? NULL : stdout, &error))
        return command_fail(EXIT_USAGE, "%s", error.message);
    printf(options->quiet ? "Results: %s\n" : "\nReport: %s/report.html\n", path);
    fflush(stdout);
    if (!closed)
        return command_fail(EXIT_FAILED, "%s", close_error.message);
    return judge_run(folder, options, plan->case_count);
}

static int run_experiment(const struct plan *plan, const struct run_options *options)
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
    struct folder *folder = run_fits_in_memory(plan, &error) ? folder_open(&request, &error) : NULL;
    if (!folder)
        return command_fail(EXIT_USAGE, "%s", error.message);
    const int status = run_into(folder, plan, options);
    folder_close(folder);
    return status;
}

int run_file(struct run_options *options)
{
    struct catalog catalog;
    struct plan plan;
    struct error error;
    int status = EXIT_FINE;
    if (options->dry_run)
        command_filter_stdout();
    catalog_open(&catalog);
    options->plan.lookup = catalog_find;
    options->plan.catalog = &catalog;
    if (!plan_load(&plan, &options->plan, &error) ||
        (options->prepare && !options->prepare(&plan, options->context, &error)))
        status = command_fail(EXIT_USAGE, "%s", error.message);
    else if (options->dry_run && describe_inputs(&plan, stdout, NULL, &error))
        dry_run_print(&plan, options->shard);
    else
        status = run_experiment(&plan, options);
    plan_free(&plan);
    catalog_close(&catalog);
    return status;
}

static int run(int argc, char **argv)
{
    struct run_options options = {.arguments = argv};
    struct arguments only = {0}, overrides = {0};
    const char *shard = "1/1";
    const struct command_option table[] = {
        {"out", "DIR", "write to this new or empty folder", .text = &options.out},
        {"only", "SECTION", "run only this section; may be repeated", .list = &only},
        {"set", "KEY=VALUE", "override a key in every section; may be repeated",
         .list = &overrides},
        {"dry-run", NULL, "check the file and list its cases; run nothing",
         .flag = &options.dry_run},
        {"strict", NULL, "exit with 1 if a row is skipped or inexact", .flag = &options.strict},
        {"resume", NULL, "finish the last run of this file, or the one in --out",
         .flag = &options.resume},
        {"shard", "K/N", "run the K-th of N parts, counting from 1", .text = &shard},
        {"wrap", "COMMAND", "start each backend under a debugger or sanitizer",
         .text = &options.wrapper},
        {"quiet", NULL, "no progress bar and no summary", 'q', .flag = &options.quiet},
        {0}};
    const struct arguments files = command_parse(&run_command, table, argc, argv);
    if (!parse_shard(shard, &options.shard))
        return command_fail(EXIT_USAGE, "--shard takes K/N, with K from 1 to N, not `%s`", shard);
    if (files.count != 1)
        return command_fail(EXIT_USAGE, "give one experiment file, such as "
                                        "configs/reduce_sweep.ini; `harness --help` says more");
    options.plan = (struct plan_request){.path = files.items[0],
                                         .only = only.items,
                                         .only_count = only.count,
                                         .overrides = overrides.items,
                                         .override_count = overrides.count};
    return run_file(&options);
}

const struct command run_command = {
    .name = "",
    .operands = "FILE.ini\nCOMMAND [ARGUMENT...]",
    .description =
        "Times reduce, scan, fold and saxpy on each backend that the experiment file names, checks "
        "every answer, and writes CSV, tables and plots to reports/FILE/TIME/."
        "\vExit status: 0 success; 1 a row failed, or none ran; 2 bad usage, input or output; "
        "128+N after signal N.",
    .run = run,
};

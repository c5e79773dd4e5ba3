/* `harness check BACKEND...` */
#include "cli/commands.h"

#include "base/alloc.h"
#include "check/check.h"
#include "experiment/entry.h"
#include "experiment/plan.h"
#include "experiment/values.h"
#include "pool/catalog.h"
#include "pool/interrupt.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: harness check BACKEND... [OPTION]...\n"
    "\n"
    "Tests every task that a backend claims to support against the reference, on many\n"
    "sizes, offsets and values. Each failure comes with an experiment file that repeats it.\n"
    "BACKEND is a name or the path to a .so, for all of its variants; add :VARIANT or\n"
    ":GLOB for some.\n"
    "\n"
    "  --quick                  a short list, for sanitizers and emulators\n"
    "  --full                   add sizes past 2^31 and 2^32, where memory allows\n"
    "  --only WORD,...          these primitives, operators or types; may be repeated\n"
    "  --set NAME.PARAM=VALUE   set a backend's parameter; may be repeated\n"
    "  --timeout TIME           allow one call this long (60s, and more for large sizes)\n"
    "  --wrap COMMAND           start each backend under a debugger or sanitizer\n"
    "  --help\n"
    "\n"
    "Exit status: 0 passed; 1 a failure, or nothing could be checked; 2 bad usage;\n"
    "128+N after signal N.\n";

struct options {
    struct check_request check;
    const char **assignments;
    size_t assignment_count;
    const char *wrapper;
    bool quick, full, help;
};

static bool select_word(struct selection *only, const char *word, struct error *error)
{
    enum { FIRST_OP = PRIMITIVE_COUNT, FIRST_TYPE = FIRST_OP + OP_COUNT };
    const char *words[FIRST_TYPE + ELEMENT_TYPE_COUNT];
    for (int i = 0; i < (int)COUNT_OF(words); i++)
        words[i] = i < FIRST_OP     ? primitives[i].name
                   : i < FIRST_TYPE ? op_names[i - FIRST_OP]
                                    : element_types[i - FIRST_TYPE].name;
    const int alias =
        text_find(word, &element_types->alias, ELEMENT_TYPE_COUNT, sizeof *element_types);
    const int index =
        alias >= 0 ? FIRST_TYPE + alias : text_find(word, words, COUNT_OF(words), sizeof *words);
    if (index < 0)
        return list_fail_unknown("primitive, operator or type", word, words, COUNT_OF(words),
                                 sizeof *words, error);
    if (index < FIRST_OP)
        only->primitives |= 1U << index;
    else if (index < FIRST_TYPE)
        only->ops |= 1U << (index - FIRST_OP);
    else
        only->types |= 1U << (index - FIRST_TYPE);
    return true;
}

static bool parse_only(struct selection *only, const char *text, struct error *error)
{
    struct list list;
    bool sound = list_split(&list, text, error);
    for (size_t i = 0; sound && i < list.count; i++)
        sound = select_word(only, list.items[i].text, error);
    list_free(&list);
    return sound || error_prefix(error, "--only: ");
}

static bool parse_options(int argc, char **argv, struct options *options, struct error *error)
{
    static const struct option known[] = {
        {"only", required_argument, NULL, 'n'},    {"set", required_argument, NULL, 's'},
        {"timeout", required_argument, NULL, 't'}, {"wrap", required_argument, NULL, 'w'},
        {"quick", no_argument, NULL, 'q'},         {"full", no_argument, NULL, 'f'},
        {"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0}};
    struct setting timeout = {.real = 0};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (letter == '?')
            return error_set(error, "`harness check --help` lists the options");
        if (letter == 'n' && !parse_only(&options->check.only, optarg, error))
            return false;
        if (letter == 't' &&
            !value_duration(&(struct key_info){.name = "--timeout"}, optarg, &timeout, error))
            return false;
        if (letter == 's')
            options->assignments[options->assignment_count++] = optarg;
        options->wrapper = letter == 'w' ? optarg : options->wrapper;
        options->quick |= letter == 'q';
        options->full |= letter == 'f';
        options->help |= letter == 'h';
    }
    options->check.timeout_s = timeout.real;
    options->check.depth = options->quick ? DEPTH_QUICK : options->full ? DEPTH_FULL : DEPTH_USUAL;
    options->check.shows_progress = isatty(STDERR_FILENO) && !options->wrapper;
    if (options->quick && options->full)
        return error_set(error, "give --quick or --full, not both");
    return options->help || optind < argc ||
           error_set(error, "give a backend to check, such as cpu_openmp; `harness list` has them");
}

/* A variant that is named twice is checked once. */
static void add_candidate(struct check_request *check, const struct backend_info *backend,
                          unsigned variant, bool by_path)
{
    for (size_t i = 0; i < check->count; i++)
        if (check->candidates[i].variant.backend == backend &&
            check->candidates[i].variant.index == variant)
            return;
    check->candidates = alloc_grow(check->candidates, check->count, sizeof *check->candidates);
    struct candidate *candidate = &check->candidates[check->count++];
    candidate->variant = variant_with_defaults(backend, variant);
    candidate->source = by_path ? backend->path : backend->name;
}

static bool add_entry(struct check_request *check, struct catalog *catalog,
                      const struct entry *entry, struct error *error)
{
    if (entry->label)
        return error_set(error,
                         "`%s=` would be a label, which only experiments have; for a "
                         "parameter, write --set before it",
                         entry->label);
    const struct backend_info *backend = catalog_find(catalog, entry->name, ".", error);
    if (!backend)
        return false;
    const char *glob = entry->variant ? entry->variant : "*", *names[HARNESS_MAX_VARIANTS];
    bool matched = false;
    for (unsigned variant = 0; variant < MAX(backend->variant_count, 1); variant++) {
        names[variant] = backend->variants[variant].name;
        if (*backend->absent || fnmatch(glob, names[variant], FNM_CASEFOLD) == 0) {
            add_candidate(check, backend, variant, entry_is_path(entry));
            matched = true;
        }
    }
    return matched ||
           list_fail_unknown("variant", glob, names, backend->variant_count, sizeof *names, error);
}

static bool assign(const struct check_request *check, const char *assignment, struct error *error)
{
    bool used = false;
    for (size_t i = 0; i < check->count; i++) {
        struct variant *variant = &check->candidates[i].variant;
        const size_t length = strlen(variant->backend->name);
        if (strncasecmp(assignment, variant->backend->name, length) != 0 ||
            assignment[length] != '.')
            continue;
        if (!plan_set_param(variant, assignment, error))
            return false;
        used = true;
    }
    return used || error_set(error,
                             "--set takes NAME.PARAM=VALUE, where NAME is a backend that is being "
                             "checked, not `%s`",
                             assignment);
}

static bool enlist(struct options *options, struct catalog *catalog, char **names,
                   struct error *error)
{
    bool sound = true;
    for (; sound && *names; names++) {
        struct entry entry;
        sound = entry_parse(&entry, *names, error) &&
                add_entry(&options->check, catalog, &entry, error);
        free(entry.storage);
    }
    for (size_t i = 0; sound && i < options->assignment_count; i++)
        sound = assign(&options->check, options->assignments[i], error);
    return sound;
}

static int summarise(const struct check_request *check)
{
    size_t width = 0, failed = 0, passes = 0;
    for (size_t i = 0; i < check->count; i++)
        width = MAX(width, strlen(candidate_name(&check->candidates[i]).text));
    for (size_t i = 0; i < check->count; i++) {
        candidate_print(&check->candidates[i], (int)width);
        failed += candidate_failures(&check->candidates[i]) > 0;
        passes += candidate_passes(&check->candidates[i]);
    }
    fflush(stdout);
    if (failed)
        return command_fail(EXIT_FAILED, "%zu of %zu variants failed", failed, check->count);
    return passes ? EXIT_FINE : command_fail(EXIT_FAILED, "nothing could be checked");
}

static int run_check(const struct options *options)
{
    struct error error;
    interrupt_catch();
    struct pool *pool = pool_create(STDERR_FILENO, options->wrapper);
    const bool finished = check_run(&options->check, pool, &error);
    const bool wrapper_fine = pool_destroy(pool);
    if (interrupt_signal())
        return command_fail(EXIT_SIGNAL + interrupt_signal(), "interrupted");
    if (!finished)
        return command_fail(EXIT_FAILED, "%s", error.message);
    const int status = summarise(&options->check);
    return wrapper_fine ? status
                        : command_fail(EXIT_FAILED, "`%s` ended with a failure", options->wrapper);
}

int command_check(int argc, char **argv)
{
    struct options options = {.assignments = alloc_zeroed((size_t)argc, sizeof(char *))};
    struct catalog catalog;
    struct error error;
    int status = EXIT_FINE;
    catalog_open(&catalog);
    if (!parse_options(argc, argv, &options, &error) ||
        (!options.help && !enlist(&options, &catalog, argv + optind, &error)))
        status = command_fail(EXIT_USAGE, "%s", error.message);
    else if (options.help)
        fputs(HELP, stdout);
    else
        status = run_check(&options);
    catalog_close(&catalog);
    free(options.check.candidates);
    free(options.assignments);
    return status;
}

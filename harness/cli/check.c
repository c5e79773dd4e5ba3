/* `harness check BACKEND...` */
#include "cli/commands.h"

#include "base/alloc.h"
#include "check/check.h"
#include "experiment/entry.h"
#include "experiment/keys.h"
#include "experiment/plan.h"
#include "pool/catalog.h"
#include "pool/interrupt.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

struct check_options {
    struct check_request check;
    struct arguments backends, assignments;
    const char *wrapper;
};

static bool select_word(struct check_filter *only, const char *word, struct error *error)
{
    enum {
        FIRST_OP = PRIMITIVE_COUNT,
        FIRST_TYPE = FIRST_OP + OP_COUNT,
        FIRST_FEATURE = FIRST_TYPE + ELEMENT_TYPE_COUNT
    };
    const char *words[FIRST_FEATURE + FILTER_FLAT_BIT + 1];
    for (int i = 0; i < (int)COUNT_OF(words); i++)
        words[i] = i < FIRST_OP                          ? primitives[i].name
                   : i < FIRST_TYPE                      ? op_names[i - FIRST_OP]
                   : i < FIRST_FEATURE                   ? element_types[i - FIRST_TYPE].name
                   : i < FIRST_FEATURE + FILTER_FLAT_BIT ? feature_names[i - FIRST_FEATURE]
                                                         : "flat";
    const int alias =
        text_find(word, &element_types->alias, ELEMENT_TYPE_COUNT, sizeof *element_types);
    const int index =
        alias >= 0 ? FIRST_TYPE + alias : text_find(word, words, COUNT_OF(words), sizeof *words);
    if (index < 0)
        return list_fail_unknown("primitive, operator, type or feature", word, words,
                                 COUNT_OF(words), sizeof *words, error);
    if (index < FIRST_OP)
        only->primitives |= 1U << index;
    else if (index < FIRST_TYPE)
        only->ops |= 1U << (index - FIRST_OP);
    else if (index < FIRST_FEATURE)
        only->types |= 1U << (index - FIRST_TYPE);
    else
        only->features |= 1U << (index - FIRST_FEATURE);
    return true;
}

static bool parse_only(struct check_filter *only, const char *text, struct error *error)
{
    struct list list;
    bool ok = list_split(&list, text, error);
    for (size_t i = 0; ok && i < list.count; i++)
        ok = select_word(only, list.items[i].text, error);
    list_free(&list);
    return ok || error_prefix(error, "--only: ");
}

static bool parse_options(int argc, char **argv, struct check_options *options, struct error *error)
{
    struct arguments only = {0};
    const char *timeout = NULL;
    bool quick = false, full = false;
    const struct command_option table[] = {
        {"quick", NULL, "fewer tasks, for sanitizers and emulators", .flag = &quick},
        {"full", NULL, "add sizes past 2^31 and 2^32, where memory allows", .flag = &full},
        {"only", "WORD,...", "only these primitives, operators, types or features; may be repeated",
         .list = &only},
        {"set", "NAME.PARAM=VALUE", "set a backend's parameter; may be repeated",
         .list = &options->assignments},
        {"timeout", "TIME", "the limit for one call (60s, and more for large sizes)",
         .text = &timeout},
        {"wrap", "COMMAND", "start each backend under a debugger or sanitizer",
         .text = &options->wrapper},
        {0}};
    options->backends = command_parse(&check_command, table, argc, argv);
    for (size_t i = 0; i < only.count; i++)
        if (!parse_only(&options->check.only, only.items[i], error))
            return false;
    struct setting seconds = {.real = 0};
    if (timeout &&
        !value_duration(&(struct key_info){.name = "--timeout"}, timeout, &seconds, error))
        return false;
    options->check.timeout_s = seconds.real;
    options->check.depth = quick ? DEPTH_QUICK : full ? DEPTH_FULL : DEPTH_USUAL;
    options->check.shows_progress = isatty(STDERR_FILENO) && !options->wrapper;
    if (quick && full)
        return error_set(error, "give --quick or --full, not both");
    return options->backends.count ||
           error_set(error, "give a backend to check, such as cpu_openmp; `harness list` has them");
}

/* A variant that is named twice is checked once. */
static void add_variant(struct check_request *check, const struct backend_info *backend,
                        unsigned variant, bool by_path)
{
    for (size_t i = 0; i < check->count; i++)
        if (check->variants[i].variant.backend == backend &&
            check->variants[i].variant.index == variant)
            return;
    check->variants = alloc_grow(check->variants, check->count, sizeof *check->variants);
    struct checked_variant *checked = &check->variants[check->count++];
    checked->variant = variant_with_defaults(backend, variant);
    checked->source = by_path ? backend->path : backend->name;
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
    uint64_t matches = 1;
    if (!*backend->absent &&
        !entry_match_variants(backend, entry->variant ? entry->variant : "*", &matches, error))
        return false;
    for (; matches; matches &= matches - 1)
        add_variant(check, backend, (unsigned)__builtin_ctzll(matches), entry_is_path(entry));
    return true;
}

static bool assign(const struct check_request *check, const char *assignment, struct error *error)
{
    bool used = false;
    for (size_t i = 0; i < check->count; i++) {
        struct variant *variant = &check->variants[i].variant;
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

static bool find_variants(struct check_options *options, struct catalog *catalog,
                          struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < options->backends.count; i++) {
        struct entry entry;
        ok = entry_parse(&entry, options->backends.items[i], error) &&
             add_entry(&options->check, catalog, &entry, error);
        free(entry.storage);
    }
    for (size_t i = 0; ok && i < options->assignments.count; i++)
        ok = assign(&options->check, options->assignments.items[i], error);
    return ok;
}

static int summarise(const struct check_request *check)
{
    size_t width = 0, failed = 0, passes = 0;
    for (size_t i = 0; i < check->count; i++)
        width = MAX(width, strlen(checked_name(&check->variants[i]).text));
    for (size_t i = 0; i < check->count; i++) {
        checked_print(&check->variants[i], (int)width);
        failed += checked_failures(&check->variants[i]) > 0;
        passes += checked_passes(&check->variants[i]);
    }
    fflush(stdout);
    if (failed)
        return command_fail(EXIT_FAILED, "%zu of %zu variants failed", failed, check->count);
    return passes ? EXIT_FINE : command_fail(EXIT_FAILED, "nothing could be checked");
}

static int run_check(const struct check_options *options)
{
    struct error error;
    interrupt_catch();
    /* A check takes no times, and spinning OpenMP threads would make it several times slower. */
    setenv("OMP_WAIT_POLICY", "passive", false);
    struct pool *pool = pool_create(STDERR_FILENO, options->wrapper);
    const bool finished = check_run(&options->check, pool, &error);
    struct error close_error;
    const bool closed = pool_destroy(pool, &close_error);
    if (interrupt_signal())
        return command_fail(EXIT_SIGNAL + interrupt_signal(), "interrupted");
    if (!finished)
        return command_fail(EXIT_FAILED, "%s", error.message);
    const int status = summarise(&options->check);
    return closed ? status : command_fail(EXIT_FAILED, "%s", close_error.message);
}

static int run(int argc, char **argv)
{
    struct check_options options = {0};
    struct catalog catalog;
    struct error error;
    if (!parse_options(argc, argv, &options, &error))
        return command_fail(EXIT_USAGE, "%s", error.message);
    command_filter_stdout();
    catalog_open(&catalog);
    const int status = find_variants(&options, &catalog, &error)
                           ? run_check(&options)
                           : command_fail(EXIT_USAGE, "%s", error.message);
    catalog_close(&catalog);
    free(options.check.variants);
    return status;
}

const struct command check_command = {
    .name = "check",
    .operands = "BACKEND...",
    .summary = "test a backend against the reference",
    .description = "Tests every task that a backend claims to support against the reference, on "
                   "many sizes, offsets and values. Each failure comes with an experiment file "
                   "that repeats it. BACKEND is a name or the path of a plugin; add :VARIANT or "
                   ":GLOB to check only some of its variants."
                   "\vExit status: 0 passed; 1 a failure, or nothing could be checked; 2 bad "
                   "usage; 128+N after signal N.",
    .run = run,
};

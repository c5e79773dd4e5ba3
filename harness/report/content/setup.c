/* The paragraph that a paper needs on how its figures were taken. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "report/format/digits.h"

#include <math.h>
#include <string.h>

static const char *const timing_meanings[TIMING_COUNT] = {
    [TIMING_KERNEL] = "Kernel times cover the computation alone, with the data already in memory.",
    [TIMING_CALL] = "Call times are measured on the host, from the call until the work is done.",
    [TIMING_TRANSFER] = "Transfer times include the copies to and from the device.",
    [TIMING_BATCH] = "Batch times are per call, of many calls queued back to back.",
};

static const char *const cache_meanings[CACHE_COUNT] = {
    [HARNESS_COLD] = "For a cold cache, the data were evicted before each sample.",
    [HARNESS_WARM] = "For a warm cache, calls were repeated on the same data.",
    [HARNESS_DIRTY] = "For a dirty cache, the data were evicted by writes before each sample.",
};

/* Writes nothing if the value is unknown. */
static void say(FILE *stream, const char *before, const char *value, const char *after)
{
    if (*value)
        fprintf(stream, "%s%s%s", before, value, after);
}

static double number_in(const char *value)
{
    const double number = strtod(value, NULL);
    return number > 0 && number < 1e18 ? number : NAN;
}

static bool is_host(const struct saved_run *run, const char *device)
{
    return strcmp(device, saved_fact(run, "host.cpu")) == 0;
}

/* Without the "(R)" and "(TM)" of a processor's name. */
static void say_product(FILE *stream, const char *name)
{
    while (*name) {
        const size_t mark = !strncmp(name, "(R)", 3) ? 3 : !strncasecmp(name, "(TM)", 4) ? 4 : 0;
        if (!mark)
            fputc(*name, stream);
        name += mark ? mark : 1;
    }
}

static void say_host(FILE *stream, const struct saved_run *run)
{
    const char *cpu = saved_fact(run, "host.cpu"), *threads = saved_fact(run, "host.threads");
    fputs("Measurements were taken with harness", stream);
    say(stream, " ", saved_fact(run, "harness.version"), "");
    fputs(*cpu ? " on one host: " : "", stream);
    say_product(stream, cpu);
    say(stream, ", ", *cpu ? threads : "",
        strcmp(threads, "1") ? " hardware threads" : " hardware thread");
    say(stream, ", ", *cpu ? saved_fact(run, "host.os") : "", "");
    fputc('.', stream);
}

/* True if a row with a time is of this backend, and of a variant whose name starts so. A label in
 * environment.csv may end in "@DEVICE". */
static bool has_run(const struct saved_run *run, const char *label, const char *variant)
{
    for (size_t i = 0; i < run->row_count; i++) {
        const struct row *row = &run->rows[i];
        const size_t length = strlen(row->backend);
        if (row_is_timed(row) && !strncmp(label, row->backend, length) &&
            strchr("@", label[length]) && !strncmp(row->variant, variant, strlen(variant)))
            return true;
    }
    return false;
}

/* The libraries that only some variants use. Any other is used by all of its backend's. */
static const struct {
    const char *key, *name, *variant;
} libraries[] = {
    {"cub", "CUB", "cub"},
    {"thrust", "Thrust", "thrust"},
    {"cublas", "cuBLAS", "cublas"},
    {"onetbb", "oneTBB", "pstl"},
    {"libstdc++", "libstdc++", "pstl"},
    {"openblas", "OpenBLAS", "openblas"},
};

static bool say_library(FILE *stream, const struct saved_run *run, const char *backend,
                        const char *key, const char *version, const char *joint)
{
    const int known = text_find(key, &libraries->key, COUNT_OF(libraries), sizeof *libraries);
    /* OpenMP's version is a date, which the compiler's version implies. */
    if (!strcmp(key, "openmp") || (known >= 0 && !has_run(run, backend, libraries[known].variant)))
        return false;
    const char *name = known >= 0 ? libraries[known].name : key;
    if (!strncmp(version, name, strlen(name)))
        version += strlen(name) + strspn(version + strlen(name), " ");
    fprintf(stream, "%s%s %.*s", joint, name, (int)strcspn(version, " "), version);
    return true;
}

/* The LABEL of a key "backend.LABEL.device", or NULL. The caller frees it. */
static char *backend_of(const char *key)
{
    const int length = (int)strlen(key) - (int)strlen("backend..device");
    const char *label = key + strnlen(key, strlen("backend."));
    return length > 0 && strncmp(key, "backend.", strlen("backend.")) == 0 &&
                   strcmp(label + length, ".device") == 0
               ? alloc_format("%.*s", length, label)
               : NULL;
}

static void say_device(FILE *stream, const struct saved_run *run, const char *device,
                       const char *backend)
{
    static const struct {
        const char *key, *before, *after;
    } details[] = {
        {"compute_capability", "compute capability ", ""},
        {"multiprocessors", "", " multiprocessors"},
        {"compute_units", "", " compute units"},
        {"sm_clock_mhz", "up to ", " MHz"},
        {"ecc", "ECC ", ""},
        {"driver", "driver ", ""},
    };
    const bool on_host = is_host(run, device);
    if (!on_host) {
        fprintf(stream, " The %s", device);
        const double bytes = number_in(saved_fact(run, "backend.%s.memory_bytes", backend));
        fprintf(stream, " (%s", isnan(bytes) ? "memory unknown" : text_bytes((uint64_t)bytes).text);
        for (size_t i = 0; i < COUNT_OF(details); i++) {
            const char *value = saved_fact(run, "backend.%s.%s", backend, details[i].key);
            say(stream, ", ", *value ? details[i].before : "", "");
            say(stream, *details[i].before ? "" : ", ", value, details[i].after);
        }
        fputc(')', stream);
    }
    const double read = number_in(saved_fact(run, "device.%s.read_gb_per_s", device));
    const double copy = number_in(saved_fact(run, "device.%s.copy_gb_per_s", device));
    if (!isnan(read) && !isnan(copy))
        fprintf(stream, "%s read memory at %s GB/s and copied it at %s GB/s in the same run.",
                on_host ? " The host" : "", digits_of(read).text, digits_of(copy).text);
    else if (!on_host)
        fputs(" was used.", stream);
}

/* Only those that a reviewer would ask about. */
static void say_flags(FILE *stream, const char *flags)
{
    char *words = alloc_format("%s", flags), *rest;
    const char *joint = " at ";
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (strncmp(word, "-O", 2) == 0 || strstr(word, "-math") || strstr(word, "_math") ||
            strstr(word, "sanitize")) {
            say(stream, joint, word, "");
            joint = " ";
        }
    }
    free(words);
}

static void say_backend(FILE *stream, const struct saved_run *run, const char *backend)
{
    const char *compiler = saved_fact(run, "backend.%s.compiler", backend);
    const char *python = saved_fact(run, "backend.%s.python", backend);
    if (!*compiler && !*python)
        return;
    fprintf(stream, " The %s backend %s %s", backend, *python ? "ran in" : "was built with",
            *python ? python : compiler);
    say_flags(stream, saved_fact(run, "backend.%s.flags", backend));
    say(stream, " and ran ", saved_fact(run, "backend.%s.isa", backend), " code");
    char *prefix = alloc_format("backend.%s.library.", backend);
    const char *joint = ", using ";
    for (size_t i = 0; i < run->fact_count; i++) {
        if (strncmp(run->facts[i].key, prefix, strlen(prefix)) == 0 &&
            say_library(stream, run, backend, run->facts[i].key + strlen(prefix),
                        run->facts[i].value, joint))
            joint = ", ";
    }
    fputc('.', stream);
    free(prefix);
}

static void say_backends(FILE *stream, const struct saved_run *run)
{
    struct dictionary backends = {0}, devices = {0};
    for (size_t i = 0; i < run->fact_count; i++) {
        char *backend = backend_of(run->facts[i].key);
        if (!backend || !has_run(run, backend, "")) {
            free(backend);
            continue;
        }
        const size_t known = devices.count;
        if (dictionary_add(&devices, run->facts[i].value) == known)
            say_device(stream, run, run->facts[i].value, backend);
        dictionary_take(&backends, backend);
    }
    for (size_t i = 0; i < backends.count; i++)
        say_backend(stream, run, backends.words[i]);
    dictionary_free(&backends);
    dictionary_free(&devices);
}

static void say_method(FILE *stream, const struct saved_run *run)
{
    bool timings[TIMING_COUNT] = {0}, caches[CACHE_COUNT] = {0}, by_calls = false, in_turns = true;
    bool several = false;
    double least = NAN, most = NAN;
    for (size_t i = 0; i < run->row_count; i++) {
        const struct row *row = &run->rows[i];
        if (!row_is_timed(row))
            continue;
        for (size_t timing = 0; timing < TIMING_COUNT; timing++)
            timings[timing] |= strcmp(row->timing, timing_names[timing]) == 0;
        for (size_t cache = 0; cache < CACHE_COUNT; cache++)
            caches[cache] |= strcmp(row->cache, cache_names[cache]) == 0;
        by_calls |= *row->speedup_basis && strcmp(row->speedup_basis, row->timing) != 0;
        several |= row->baseline_row != row->row;
        in_turns &= !row_has_flag(row, "sequential");
        least = fmin(least, row->samples);
        most = fmax(most, row->samples);
    }
    if (isnan(least))
        return;
    fprintf(stream, " Each time is a median of %.0f", least);
    if (most > least)
        fprintf(stream, " to %.0f", most);
    fprintf(stream,
            " samples, taken after warm-up in rounds%s%s. Intervals are distribution-free 95%% "
            "confidence intervals.",
            several ? " that interleave the implementations" : "",
            several && !in_turns ? " where memory allows" : "");
    for (size_t timing = 0; timing < TIMING_COUNT; timing++)
        say(stream, " ", timings[timing] ? timing_meanings[timing] : "", "");
    for (size_t cache = 0; cache < CACHE_COUNT; cache++)
        say(stream, " ", caches[cache] ? cache_meanings[cache] : "", "");
    if (by_calls)
        fputs(" Speed-ups between different clocks, and those of variants that synchronise, are "
              "taken from whole calls on the host's clock.",
              stream);
    fputs(" Throughput is the least number of bytes that the operation must move, divided by its "
          "time. Every output was "
          "checked against a reference before and after timing.",
          stream);
}

struct item *content_setup(struct document *document, const struct joined_run *run)
{
    struct buffer text;
    FILE *stream = buffer_open(&text);
    say_host(stream, &run->whole);
    say_backends(stream, &run->whole);
    say_method(stream, &run->whole);
    struct item *item = document_add(document, ITEM_PARAGRAPH, "%s", buffer_close(&text));
    free(text.text);
    return item;
}

#include "run/facts.h"

#include "base/alloc.h"
#include "base/digest.h"
#include "base/machine.h"
#include "validate/validate.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct scribe {
    struct folder *folder;
    struct error *error;
    const char *kind, *name; /* keys are KIND.NAME.KEY */
};

static bool note(const struct scribe *scribe, const char *key, const char *value)
{
    char *whole = alloc_format("%s.%s.%s", scribe->kind, scribe->name, key);
    const bool added = folder_add_fact(scribe->folder, whole, value, scribe->error);
    free(whole);
    return added;
}

static bool note_number(const struct scribe *scribe, const char *key, int decimals, double number)
{
    char text[64];
    snprintf(text, sizeof text, "%.*f", decimals, number);
    return note(scribe, key, text);
}

static double device_number(const struct folder *folder, const char *device, const char *key)
{
    char *whole = alloc_format("device.%s.%s", device, key);
    const char *value = folder_fact(folder, whole);
    free(whole);
    return value ? strtod(value, NULL) : NAN;
}

double facts_ceiling_gb_per_s(const struct folder *folder, const char *device,
                              harness_primitive primitive)
{
    return device_number(folder, device,
                         primitives[primitive].array_output ? "copy_gb_per_s" : "read_gb_per_s");
}

static struct label hash_file(const char *path)
{
    struct label label = {"unreadable"};
    uint64_t digest;
    if (digest_file(path, &digest))
        snprintf(label.text, sizeof label.text, "0x%016" PRIx64, digest);
    return label;
}

static bool note_backend(const struct scribe *scribe, const char *path, const struct opened *opened)
{
    bool noted = note(scribe, "path", path) && note(scribe, "hash", hash_file(path).text) &&
                 note(scribe, "device", opened->device.name);
    for (unsigned i = 0; noted && i < opened->fact_count; i++)
        noted = note(scribe, opened->facts[i].key, opened->facts[i].value);
    return noted;
}

/* Ceilings that cannot be measured, as under a debugger, are left out; no row depends on them. */
static bool note_device(const struct scribe *scribe, struct pool *pool, struct worker *worker,
                        const struct opened *opened)
{
    const harness_device device = opened->device;
    const bool is_host = strcmp(device.name, machine_cpu_name()) == 0;
    if (isnan(device_number(scribe->folder, device.name, "cache_bytes")) &&
        !note_number(scribe, "cache_bytes", 0, (double)device.cache_bytes))
        return false;
    if (!isnan(device_number(scribe->folder, device.name, "read_gb_per_s")) ||
        !(is_host || opened->measures_ceilings) || pool_is_wrapped(pool))
        return true;
    struct ceilings ceilings;
    struct outcome ignored;
    return !worker_ask(is_host ? pool_host_worker(pool) : worker,
                       &(struct request){.kind = REQUEST_CEILINGS},
                       pool_timeout_s(&(struct job){0}), &ceilings, &ignored) ||
           (note_number(scribe, "copy_gb_per_s", 2, ceilings.copy_gb_per_s) &&
            note_number(scribe, "empty_call_us", 3, ceilings.empty_call_us) &&
            note_number(scribe, "read_gb_per_s", 2, ceilings.read_gb_per_s));
}

static bool repeats_earlier(const struct plan_section *section, const struct variant *entry)
{
    for (const struct variant *earlier = entry; earlier-- > section->variants;)
        if (strcmp(earlier->label, entry->label) == 0 &&
            variant_device(earlier) == variant_device(entry))
            return true;
    return false;
}

static bool record_entry(const struct plan_section *section, const struct variant *entry,
                         struct pool *pool, struct folder *folder, struct error *error)
{
    struct client client = client_make(pool, entry);
    const struct opened *opened = worker_open(client.worker, section->timeout_s, &client.outcome);
    if (!opened) /* its rows will say why */
        return true;
    const int device = variant_device(entry);
    char *name =
        device ? alloc_format("%s@%d", entry->label, device) : alloc_format("%s", entry->label);
    const bool noted = note_backend(&(struct scribe){folder, error, "backend", name},
                                    entry->backend->path, opened) &&
                       note_device(&(struct scribe){folder, error, "device", opened->device.name},
                                   pool, client.worker, opened);
    free(name);
    return noted;
}

bool facts_record(const struct plan_section *section, struct pool *pool, struct folder *folder,
                  struct error *error)
{
    for (size_t i = 0; i < section->variant_count; i++) {
        const struct variant *entry = &section->variants[i];
        if (!*entry->backend->absent && !repeats_earlier(section, entry) &&
            !record_entry(section, entry, pool, folder, error))
            return false;
    }
    return true;
}

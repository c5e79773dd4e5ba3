#include "run/facts.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct fact_writer {
    struct folder *folder;
    struct error *error;
    const char *kind, *name; /* keys are KIND.NAME.KEY */
};

static bool note(const struct fact_writer *writer, const char *key, const char *value)
{
    char *whole = alloc_format("%s.%s.%s", writer->kind, writer->name, key);
    const bool added = folder_add_fact(writer->folder, whole, value, writer->error);
    free(whole);
    return added;
}

static bool note_number(const struct fact_writer *writer, const char *key, int decimals,
                        double number)
{
    char text[64];
    snprintf(text, sizeof text, "%.*f", decimals, number);
    return note(writer, key, text);
}

/* NULL unless the folder has it, from this run or from one that is being resumed. */
static const char *noted(const struct fact_writer *writer, const char *key)
{
    char *whole = alloc_format("%s.%s.%s", writer->kind, writer->name, key);
    const char *value = folder_fact(writer->folder, whole);
    free(whole);
    return value;
}

static bool note_backend(const struct fact_writer *writer, const struct backend_info *backend,
                         const struct opened *opened)
{
    char hash[24];
    snprintf(hash, sizeof hash, "0x%016" PRIx64, backend->file_digest);
    bool fine = note(writer, "path", backend->path) && note(writer, "hash", hash) &&
                note(writer, "device", opened->device.name);
    for (unsigned i = 0; fine && i < opened->fact_count; i++)
        fine = note(writer, opened->facts[i].key, opened->facts[i].value);
    return fine;
}

static bool note_ceilings(const struct fact_writer *writer, struct device_ceilings *device)
{
    struct ceilings *recorded = &device->recorded, measured;
    if (!isnan(recorded->read_gb_per_s))
        return true;
    /* A resumed run keeps the ceilings that its first rows were set against. */
    const char *read = noted(writer, "read_gb_per_s"), *copy = noted(writer, "copy_gb_per_s");
    if (read && copy) {
        *recorded = (struct ceilings){strtod(read, NULL), .copy_gb_per_s = strtod(copy, NULL)};
        return true;
    }
    if (!devices_measure(device, &measured))
        return true;
    *recorded = measured;
    return note_number(writer, "copy_gb_per_s", 2, measured.copy_gb_per_s) &&
           note_number(writer, "empty_call_us", 3, measured.empty_call_us) &&
           note(writer, "busy", no_yes_names[measured.busy]) &&
           note_number(writer, "read_gb_per_s", 2, measured.read_gb_per_s);
}

static bool repeats_earlier(const struct plan_section *section, const struct variant *variant)
{
    for (const struct variant *earlier = variant; earlier-- > section->variants;)
        if (strcmp(earlier->label, variant->label) == 0 &&
            variant_device(earlier) == variant_device(variant))
            return true;
    return false;
}

static bool record_variant(const struct plan_section *section, const struct variant *variant,
                           struct pool *pool, struct devices *devices, struct folder *folder,
                           struct error *error)
{
    struct worker *worker = pool_variant_worker(pool, variant);
    const struct opened *opened = worker_open(worker, section->timeout_s, &(struct outcome){0});
    if (!opened) /* its rows will say why */
        return true;
    const int index = variant_device(variant);
    char *name =
        index ? alloc_format("%s@%d", variant->label, index) : alloc_format("%s", variant->label);
    const struct fact_writer of_backend = {folder, error, "backend", name};
    const struct fact_writer of_device = {folder, error, "device", opened->device.name};
    struct device_ceilings *device = devices_add(devices, pool, worker, opened);
    const bool fine =
        note_backend(&of_backend, variant->backend, opened) &&
        (noted(&of_device, "cache_bytes") ||
         note_number(&of_device, "cache_bytes", 0, (double)opened->device.cache_bytes)) &&
        (!device || note_ceilings(&of_device, device));
    free(name);
    return fine;
}

bool facts_record(const struct plan_section *section, struct pool *pool, struct devices *devices,
                  struct folder *folder, struct error *error)
{
    for (size_t i = 0; i < section->variant_count; i++) {
        const struct variant *variant = &section->variants[i];
        if (!*variant->backend->absent && !repeats_earlier(section, variant) &&
            !record_variant(section, variant, pool, devices, folder, error))
            return false;
    }
    return true;
}

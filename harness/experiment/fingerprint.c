#include "experiment/fingerprint.h"

#include "base/digest.h"
#include "base/hash.h"

#include <string.h>

static uint64_t add_text(uint64_t digest, const char *text)
{
    return digest_add(digest, text, strlen(text));
}

static uint64_t add_section(uint64_t digest, const struct plan_section *section)
{
    const uint64_t wholes[] = {
        section->entry_count, section->seed,    section->save_input, section->save_output,
        section->save_format, section->samples, section->launches,   input_digest(section->input),
    };
    const double reals[] = {section->precision, section->max_time_s, section->warm_up_s,
                            section->timeout_s};
    digest = digest_add(digest_add(digest, wholes, sizeof wholes), reals, sizeof reals);
    digest = add_text(digest, section->name);
    if (!input_is_file(section->input))
        digest = add_text(digest, input_text(section->input));
    for (size_t i = 0; i < section->entry_count; i++) {
        const struct plan_entry *entry = &section->entries[i];
        digest = add_text(add_text(digest, entry->label), entry->variant.backend->name);
        digest = add_text(add_text(digest, entry->variant_name), entry->params_text);
        digest = hash_at(digest, entry->baseline_group);
    }
    return digest;
}

uint64_t fingerprint_plan(const struct plan *plan)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < plan->case_count; i++) {
        const struct plan_case *planned = &plan->cases[i];
        if (i == 0 || planned->section != planned[-1].section)
            digest = add_section(digest, planned->section);
        for (const struct job_field *field = job_fields; field < job_fields + FIELD_COUNT; field++)
            digest = digest_add(digest, (const char *)&planned->job + field->offset, field->bytes);
        digest = hash_at(hash_at(digest, planned->timing), planned->cache);
    }
    return digest;
}

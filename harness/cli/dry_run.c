#include "cli/dry_run.h"

#include <sys/param.h>

static void print_section(const struct plan_section *section)
{
    printf("[%s]  input %s, baseline %s\n", section->name, input_text(section->input),
           section->baseline_text);
    for (size_t i = 0; i < section->variant_count; i++) {
        const struct variant *variant = &section->variants[i];
        const char *absent = variant->backend->absent;
        printf("  %s%s%s  %s%s%s\n", variant->label, *variant->name ? ":" : "", variant->name,
               variant->params_text, *absent ? "  skipped: " : "", absent);
    }
}

static void print_case(const struct plan_case *planned)
{
    printf("  rows %zu-%zu: %s, %s, %s\n", planned->first_row,
           planned->first_row + planned->section->variant_count - 1,
           job_describe(&planned->job).text, timing_names[planned->timing],
           cache_names[planned->cache]);
}

void dry_run_print(const struct plan *plan, struct shard shard)
{
    const struct plan_section *section = NULL;
    size_t cases = 0, rows = 0;
    uint64_t largest_bytes = 0;
    for (size_t index = 0; index < plan->case_count; index++) {
        const struct plan_case *planned = &plan->cases[index];
        if (!run_shard_has(shard, index))
            continue;
        if (!section || section != planned->section)
            print_section(section = planned->section);
        print_case(planned);
        cases++;
        rows += section->variant_count;
        largest_bytes = MAX(largest_bytes, job_footprint_bytes(&planned->job));
    }
    printf("%zu rows in %zu cases; the largest has %s of arrays\n", rows, cases,
           text_bytes(largest_bytes).text);
}

#include "run/run.h"

#include "base/machine.h"
#include "pool/interrupt.h"
#include "run/facts.h"
#include "run/progress.h"
#include "run/rows.h"

#include <stdlib.h>

bool run_shard_has(struct shard shard, size_t index)
{
    /* Cases go to the shards in turn, and each pass starts one shard later. So with as many shards
     * as sizes, no shard gets all of the largest. */
    return (index + index / shard.count) % shard.count == shard.number - 1;
}

static bool is_due(struct shard shard, const struct folder *folder, size_t index)
{
    return run_shard_has(shard, index) && !folder_has_case(folder, index + 1);
}

bool run_fits_in_memory(const struct plan *plan, struct error *error)
{
    enum {
        ROW_BYTES = sizeof(struct row_state) + 2 * sizeof(struct row) + 1024 /* text, samples */
    };
    for (size_t i = 0; i < plan->section_count; i++)
        if (!machine_require_bytes(plan->sections[i].variant_count * ROW_BYTES, error))
            return error_prefix(error, "[%s] has %zu rows in each case, which ",
                                plan->sections[i].name, plan->sections[i].variant_count);
    return true;
}

bool run_plan(const struct plan *plan, struct shard shard, struct pool *pool, struct folder *folder,
              bool show_progress, struct error *error)
{
    struct progress progress = progress_make(show_progress);
    for (size_t index = 0; index < plan->case_count; index++)
        if (is_due(shard, folder, index))
            progress_expect(&progress, &plan->cases[index]);

    struct run_state run = {.pool = pool, .folder = folder_path(folder)};
    const struct plan_section *section = NULL;
    bool fine = true;
    for (size_t index = 0; fine && index < plan->case_count && !interrupt_signal(); index++) {
        if (!is_due(shard, folder, index))
            continue;
        struct case_state current = {&plan->cases[index], .number = index + 1};
        progress_begin(&progress, current.planned);
        if (section != current.planned->section) {
            section = current.planned->section;
            pool_forget_use(pool);
            fine = facts_record(section, pool, &run.devices, folder, error);
            pool_close_unused(pool);
        }
        fine = fine && case_run(&current, &run, error) &&
               (interrupt_signal() || rows_write(&current, &run.devices, folder, error));
        case_free(&current);
    }
    free(run.devices.items);
    progress_clear(&progress);
    return fine;
}

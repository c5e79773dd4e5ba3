/* Handing a plan's tiles to its threads. */
#ifndef CPU_TILES_H
#define CPU_TILES_H

#include "plan.h"

/* Tiles that may run in any order. Returns their summaries. Unless the plan `steals_tiles`, each
 * thread has the tile of its own number. */
const summary_slot *tiles_run(const harness_task *task, thread_pool_work *on_tile);

/* Tiles that wait for earlier ones. Runs `work` on every thread, which starts with the tile of its
 * own number and gets each further one from tiles_next(). */
void tiles_run_in_order(const harness_task *task, thread_pool_work *work);

/* The result may be past the last tile. */
size_t tiles_next(const task_plan *plan, size_t tile);

#endif

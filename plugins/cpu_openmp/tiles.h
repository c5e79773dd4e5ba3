/* Handing a plan's tiles to its threads. */
#ifndef CPU_TILES_H
#define CPU_TILES_H

#include "plan.h"

/* Tiles that may run in any order. If the plan `steals_tiles`, every thread calls this, and each
 * tile's summaries end up in its slot. Otherwise each thread has the tile of its own number. */
void tiles_steal(const harness_task *task, size_t thread, uint64_t call, thread_pool_work *on_tile);

/* Tiles that wait for earlier ones. Runs `work` on every thread, which starts with the tile of its
 * own number and gets each further one from tiles_next(). */
void tiles_run_in_order(const harness_task *task, thread_pool_work *work);

/* The result may be past the last tile. */
size_t tiles_next(const task_plan *plan, size_t tile);

#endif

/* Checks that a task keeps to its arrays, and leaves its input unchanged. */
#ifndef HARNESS_WORKER_GUARDS_H
#define HARNESS_WORKER_GUARDS_H

#include "worker/stage.h"

/* A byte to fill memory with: as any type, a huge value. Its sign changes from call to call. */
int guards_next_poison(void);

/* Fills the memory on both sides of every array, and later confirms that it is untouched. */
bool guards_set(struct stage *stage, int poison);
bool guards_check(struct stage *stage, int poison);

bool guards_check_input(struct stage *stage);

/* Calls the task on copies of its arrays that end just before a page which cannot be read, so a
 * read past the end crashes. On a device with its own memory it only ends the prepared task. */
bool guards_call_at_page_ends(struct stage *stage);

#endif

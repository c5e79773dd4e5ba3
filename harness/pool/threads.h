/* Gives every backend the same CPUs and the same number of threads. Threading libraries each read
 * their own environment variables, so the harness sets all of them for its workers. */
#ifndef HARNESS_POOL_THREADS_H
#define HARNESS_POOL_THREADS_H

#include <stdbool.h>
#include <stdio.h>

/* Sets the environment of a process that is about to become a worker. The reference's worker is
 * never timed: it gets every CPU, and its idle threads sleep. */
void threads_set_environment(bool is_reference);

/* Prints a line for each of the user's variables that workers will not get. */
void threads_print_ignored(FILE *stream);

#endif

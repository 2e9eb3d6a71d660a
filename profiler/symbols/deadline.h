/* Running code that may never return. */
#ifndef PROFILER_SYMBOLS_DEADLINE_H
#define PROFILER_SYMBOLS_DEADLINE_H

#include <stdbool.h>

/* Runs `job` on a thread with a large stack and waits for it. Returns false if it could not start,
 * or used too much CPU time and was stopped. That can happen at any instruction, so the job must
 * not lock or allocate. */
bool wt_run_with_deadline(void (*job)(void *), void *argument);

#endif

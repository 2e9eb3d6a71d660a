/* Running code that may recurse deeply, or never return. */
#ifndef PROFILER_SYMBOLS_DEADLINE_H
#define PROFILER_SYMBOLS_DEADLINE_H

#include <stdbool.h>

/* Runs `job` on a thread with a large stack and waits for it. Returns false if it could not start.
 */
bool wt_run_on_large_stack(void (*job)(void *), void *argument);

/* The same, but also returns false if the job used too much CPU time and was stopped. That can
 * happen at any instruction, so the job must not lock or allocate. No job starts without libgcc_s,
 * nor once slow ones have used up the process's allowance. */
bool wt_run_with_deadline(void (*job)(void *), void *argument);

/* Renews the allowance. It may take the loader's lock, as will the first job unless this came
 * first. */
void wt_deadline_prepare(void);

#endif

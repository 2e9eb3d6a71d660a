/* Stops the guest at its timeout, or when the process is asked to end, so that the command can
 * still finish its work. There is one watchdog in the process. */
#ifndef PROFILER_CLI_WATCHDOG_H
#define PROFILER_CLI_WATCHDOG_H

#include <wasmtrail/error.h>

/* Watches the calling thread. */
WT_MUST_USE wt_error *watchdog_start(void);

void watchdog_set_timeout(double seconds);

/* Call it once the guest has ended. Requests to end the process are still held back. */
void watchdog_stop(void);

bool watchdog_has_fired(void);

/* The signal that asked the process to end, or 0. */
int watchdog_signal(void);

/* Dies of that signal, if there was one: only so does a shell know to leave its own loop. */
void watchdog_deliver_signal(void);

#endif

/* What the registers say about a system call that a signal has interrupted. Each architecture
 * has its own system_call.c. */
#ifndef PROFILER_SAMPLER_SYSTEM_CALL_H
#define PROFILER_SAMPLER_SYSTEM_CALL_H

#include <stdbool.h>

/* True if the thread was blocked: its call will now be restarted, or fail with EINTR. Takes the
 * third argument of an SA_SIGINFO handler. Async-signal-safe. */
bool wt_was_blocked_in_system_call(const void *ucontext);

#endif

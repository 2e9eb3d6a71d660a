/* What the registers say about a system call that a signal has interrupted. Each architecture
 * has its own system_call.c. */
#ifndef PROFILER_SAMPLER_SYSTEM_CALL_H
#define PROFILER_SAMPLER_SYSTEM_CALL_H

enum wt_system_call {
    WT_NO_SYSTEM_CALL,
    WT_SYSTEM_CALL_FINISHED, /* the signal has waited for it to return */
    WT_SYSTEM_CALL_BLOCKED,  /* it will now be restarted, or fail with EINTR */
};

/* Takes the third argument of an SA_SIGINFO handler. Async-signal-safe. */
enum wt_system_call wt_interrupted_system_call(const void *ucontext);

#endif

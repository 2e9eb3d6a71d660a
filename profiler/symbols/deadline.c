#include "profiler/symbols/deadline.h"

#include "profiler/support/nanoseconds.h"
#include "profiler/support/quiet_thread.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    STACK_SIZE = 16 << 20,
    /* An honest job takes microseconds, but far longer the first time under an emulator. */
    USUAL_NS = WT_MILLISECOND / 4,
    DEADLINE_NS = 100 * WT_MILLISECOND,
    /* Slow jobs must not add up either. This is for all that they take beyond the usual. */
    ALLOWANCE_NS = 3 * DEADLINE_NS,
};

static atomic_bool is_prepared, can_cancel;
static _Atomic int64_t allowance;

struct call {
    void (*job)(void *);
    void *argument;
    int64_t spent; /* in CPU time, so that a busy machine does not change the outcome */
};

static void *run(void *opaque)
{
    const struct call *call = opaque;
    call->job(call->argument);
    return NULL;
}

bool wt_run_on_large_stack(void (*job)(void *), void *argument)
{
    struct call call = {.job = job, .argument = argument};
    pthread_t thread;
    return !wt_start_quiet_thread(&thread, STACK_SIZE, run, &call) && !pthread_join(thread, NULL);
}

static bool cancel(pthread_t thread)
{
    pthread_cancel(thread);
    void *outcome;
    pthread_join(thread, &outcome);
    return outcome == PTHREAD_CANCELED;
}

static void *await_cancellation(void *unused)
{
    pause();
    return unused;
}

/* The first pthread_cancel() loads libgcc, and aborts if there is none. */
static bool try_cancelling(void)
{
    pthread_t thread;
    return dlopen(LIBGCC_S_SO, RTLD_NOW | RTLD_LOCAL) &&
           !wt_start_quiet_thread(&thread, STACK_SIZE, await_cancellation, NULL) && cancel(thread);
}

void wt_deadline_prepare(void)
{
    if (!can_cancel && try_cancelling())
        can_cancel = true;
    allowance = ALLOWANCE_NS;
    is_prepared = true;
}

static void *run_cancellable(void *opaque)
{
    struct call *call = opaque;
    int64_t began = wt_clock_now(CLOCK_THREAD_CPUTIME_ID);
    // NOLINTNEXTLINE(cert-pos47-c,concurrency-thread-canceltype-asynchronous): see the header
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    run(call);
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, NULL);
    call->spent = wt_clock_now(CLOCK_THREAD_CPUTIME_ID) - began;
    return NULL;
}

static bool ends_in_time(pthread_t thread)
{
    clockid_t clock;
    while (pthread_getcpuclockid(thread, &clock) || wt_clock_now(clock) < DEADLINE_NS) {
        struct timespec next_check = wt_timespec(wt_clock_now(CLOCK_REALTIME) + WT_MILLISECOND);
        if (!pthread_timedjoin_np(thread, NULL, &next_check))
            return true;
    }
    return !cancel(thread);
}

bool wt_run_with_deadline(void (*job)(void *), void *argument)
{
    if (!is_prepared)
        wt_deadline_prepare();
    struct call call = {job, argument, .spent = DEADLINE_NS + USUAL_NS};
    pthread_t thread;
    if (!can_cancel || allowance <= 0 ||
        wt_start_quiet_thread(&thread, STACK_SIZE, run_cancellable, &call))
        return false;
    bool has_ended = ends_in_time(thread);
    allowance -= MAX(call.spent - USUAL_NS, 0);
    return has_ended;
}

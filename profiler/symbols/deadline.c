#include "profiler/symbols/deadline.h"

#include "profiler/support/nanoseconds.h"
#include "profiler/support/quiet_thread.h"

#include <stdatomic.h>

enum {
    STACK_SIZE = 16 << 20,
    /* An honest job takes microseconds, but far longer the first time under an emulator. */
    PATIENT_NS = 100 * WT_MILLISECOND,
    /* After a few overruns we are being fed them, and many must not add up. */
    IMPATIENT_NS = WT_MILLISECOND,
    PATIENT_OVERRUNS = 3,
};

static atomic_uint overruns;

struct call {
    void (*job)(void *);
    void *argument;
};

static void *run_cancellable(void *opaque)
{
    const struct call *call = opaque;
    // NOLINTNEXTLINE(cert-pos47-c,concurrency-thread-canceltype-asynchronous): see the header
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    call->job(call->argument);
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, NULL);
    return NULL;
}

/* CPU time, so that a busy machine does not change the outcome. */
static bool has_overrun(pthread_t thread)
{
    clockid_t clock;
    return !pthread_getcpuclockid(thread, &clock) &&
           wt_clock_now(clock) > (overruns < PATIENT_OVERRUNS ? PATIENT_NS : IMPATIENT_NS);
}

bool wt_run_with_deadline(void (*job)(void *), void *argument)
{
    struct call call = {job, argument};
    pthread_t thread;
    if (wt_start_quiet_thread(&thread, STACK_SIZE, run_cancellable, &call))
        return false;

    while (!has_overrun(thread)) {
        struct timespec next_check = wt_timespec(wt_clock_now(CLOCK_REALTIME) + IMPATIENT_NS);
        if (!pthread_timedjoin_np(thread, NULL, &next_check))
            return true;
    }
    overruns++;
    pthread_cancel(thread);
    void *outcome;
    pthread_join(thread, &outcome);
    return outcome != PTHREAD_CANCELED;
}

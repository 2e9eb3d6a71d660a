/* Decides how many samples each signal is worth, so that every period of a thread's time is
 * charged once. Signals come late, merge or fail to come; the thread's clock is the truth.
 * This is arithmetic alone, and async-signal-safe. Times are nanoseconds on that clock. */
#ifndef PROFILER_SAMPLER_METER_H
#define PROFILER_SAMPLER_METER_H

#include <stdint.h>

/* What a signal tells about the time that has not been charged yet. */
enum wt_evidence {
    /* All of it was spent here. */
    WT_SPENT_HERE,
    /* One period was spent here, in user mode. Any more was spent in the kernel, elsewhere. */
    WT_ONE_PERIOD_HERE,
    /* The same, but earlier signals have missed another period in user mode. */
    WT_TWO_PERIODS_HERE,
    /* The thread was in the kernel here, so this is where such time goes. */
    WT_KERNEL_TIME_HERE,
    /* Nothing; but time that has waited too long for a better place may as well go here. */
    WT_NO_EVIDENCE,
    /* The signal woke the thread. The CPU time that this takes is not the program's. */
    WT_ASLEEP_HERE,
    /* The thread was either busy in a system call here, or waiting for a CPU after a sleep. */
    WT_MAYBE_ASLEEP_HERE,
};

struct wt_meter {
    int64_t period;
    int64_t patience; /* how much time may wait for WT_KERNEL_TIME_HERE */
    int64_t origin;   /* the start, moved on by the time that is not the program's */
    int64_t charged;  /* since the origin: a whole number of periods */
    int64_t let_go;   /* how far sleeps have moved the origin lately, within the patience */
    int64_t overhead; /* the part of a period that wt_meter_charge_overhead() has left over */
};

uint64_t wt_meter_charge(struct wt_meter *meter, enum wt_evidence evidence, int64_t now);

/* Charges time that the sampler has just spent itself. */
uint64_t wt_meter_charge_overhead(struct wt_meter *meter, int64_t spent);

#endif

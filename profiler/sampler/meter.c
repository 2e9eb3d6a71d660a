#include "profiler/sampler/meter.h"

#include <sys/param.h>

static uint64_t charge(struct wt_meter *meter, int64_t time)
{
    int64_t periods = time > 0 ? time / meter->period : 0;
    meter->charged += periods * meter->period;
    return (uint64_t)periods;
}

/* Up to a period was spent before the thread slept, we know not where. It is let go, and in return
 * the next signal that finds the thread running counts in full, however briefly it has run. On
 * average these cancel. Only a long system call leaves more to charge. */
static uint64_t settle_sleep(struct wt_meter *meter, int64_t owed)
{
    int64_t excess = owed - meter->period / 2;
    uint64_t count = charge(meter, excess - meter->period);
    excess -= (int64_t)count * meter->period;
    meter->origin += excess;
    meter->let_go = MAX(-meter->patience, MIN(meter->let_go + excess, meter->patience));
    return count;
}

/* If more was let go than was returned, signals that we took for sleep hid real work. */
static uint64_t take_back(struct wt_meter *meter)
{
    if (meter->let_go < meter->period)
        return 0;
    meter->let_go -= meter->period;
    meter->origin -= meter->period;
    return charge(meter, meter->period);
}

uint64_t wt_meter_charge(struct wt_meter *meter, enum wt_evidence evidence, int64_t now)
{
    int64_t period = meter->period, half = period / 2;
    int64_t owed = now - meter->origin - meter->charged;
    /* A signal may be early by up to half a period, or jitter would turn 1, 1 into 0, 2. */
    int64_t first = owed >= half ? period : 0;

    switch (evidence) {
    case WT_SPENT_HERE:
        return charge(meter, owed > period ? owed : first);
    case WT_ONE_PERIOD_HERE:
        return charge(meter, first);
    case WT_TWO_PERIODS_HERE:
        return charge(meter, MIN(owed + half, 2 * period));
    case WT_KERNEL_TIME_HERE:
        /* Leaves enough for the next sample in user mode to count. */
        return charge(meter, owed - half);
    case WT_NO_EVIDENCE:
        return charge(meter, owed - period - meter->patience);
    case WT_ASLEEP_HERE:
        return settle_sleep(meter, owed);
    case WT_MAYBE_ASLEEP_HERE: {
        uint64_t count = settle_sleep(meter, owed);
        return count + take_back(meter);
    }
    }
    return 0;
}

uint64_t wt_meter_charge_overhead(struct wt_meter *meter, int64_t spent)
{
    spent += meter->overhead;
    meter->overhead = spent % meter->period;
    return charge(meter, spent);
}

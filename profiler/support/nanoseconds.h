/* Time as one signed number. All of it is async-signal-safe. */
#ifndef PROFILER_SUPPORT_NANOSECONDS_H
#define PROFILER_SUPPORT_NANOSECONDS_H

#include <stdint.h>
#include <time.h>

enum {
    WT_MILLISECOND = 1000 * 1000,
    WT_SECOND = 1000 * WT_MILLISECOND
};

static inline int64_t wt_nanoseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * WT_SECOND + time.tv_nsec;
}

static inline struct timespec wt_timespec(int64_t nanoseconds)
{
    return (struct timespec){nanoseconds / WT_SECOND, nanoseconds % WT_SECOND};
}

/* Gives 0 for a clock that cannot be read. */
static inline int64_t wt_clock_now(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return wt_nanoseconds(now);
}

#endif

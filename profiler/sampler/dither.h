/* A guest that repeats itself can fall into step with a steady timer, which then sees the same part
 * of each cycle. So the timer runs a little fast for a stretch, and
 * then as much too slow. The meter is shown a time that speeds up and slows down with it.
 * This is arithmetic alone, and async-signal-safe. */
#ifndef PROFILER_SAMPLER_DITHER_H
#define PROFILER_SAMPLER_DITHER_H

#include <stdbool.h>
#include <stdint.h>

struct wt_dither {
    int64_t period;
    int64_t began;    /* the current stretch */
    uint64_t stretch; /* its number; in the first, the timer runs true */
};

/* Never further from `now` than a period or a millisecond, whichever is more. */
int64_t wt_dither_time(const struct wt_dither *dither, int64_t now);

/* Begins the next stretch if it is due, and then returns true. */
bool wt_dither_advance(struct wt_dither *dither, int64_t now);

/* What the timer is to be set to. */
int64_t wt_dither_interval(const struct wt_dither *dither);

#endif

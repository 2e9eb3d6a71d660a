#include "profiler/sampler/dither.h"

#include "profiler/support/nanoseconds.h"

#include <sys/param.h>

/* Setting a timer takes microseconds, so at high rates a stretch holds more periods. */
static int64_t length(const struct wt_dither *dither)
{
    return 8 * MAX(dither->period, WT_MILLISECOND);
}

static bool is_slow(const struct wt_dither *dither)
{
    return dither->stretch % 2 == 0;
}

/* In thousandths, the same for a fast stretch and the slow one after it. It has to be more than
 * the few percent by which signals delay a guest, or the guest would keep step. */
static int64_t deviation(const struct wt_dither *dither)
{
    enum {
        LEAST = 40,
        CHOICES = 81,
        STRIDE = 50
    };
    uint64_t pair = (dither->stretch + 1) / 2;
    return pair ? LEAST + (int64_t)(pair * STRIDE % CHOICES) : 0;
}

int64_t wt_dither_time(const struct wt_dither *dither, int64_t now)
{
    int64_t elapsed = MIN(now - dither->began, length(dither));
    return now + (is_slow(dither) ? length(dither) - elapsed : elapsed) * deviation(dither) / 1000;
}

bool wt_dither_advance(struct wt_dither *dither, int64_t now)
{
    if (now - dither->began < length(dither))
        return false;
    dither->began = now;
    dither->stretch++;
    return true;
}

int64_t wt_dither_interval(const struct wt_dither *dither)
{
    int64_t speed = 1000 + (is_slow(dither) ? -deviation(dither) : deviation(dither));
    return dither->period * 1000 / speed;
}

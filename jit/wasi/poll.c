/* poll_oneoff, which is also how a guest sleeps. */
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "frames/support.h"
#include "jit/wasi/blocking.h"
#include "jit/wasi/convert.h"
#include "jit/wasi/descriptors.h"

/* Our copy of a subscription. The guest may have its events written over the originals. */
typedef struct watch {
    wasi_event event; /* one with an error is due at once */
    union {
        struct {
            clockid_t clock;
            uint64_t deadline;
        };
        struct {
            const wasi_descriptor *descriptor;
            const struct pollfd *polled;
        };
    };
} watch;

typedef struct watches {
    watch *all;
    size_t count;
    struct pollfd *fds;
    size_t fd_count;
} watches;

static uint64_t from_now(uint64_t duration)
{
    uint64_t now = wt_wasi_now(CLOCK_MONOTONIC);
    return now + WT_MIN(duration, WASI_FOREVER - now);
}

static void watch_clock(wasi_call *call, const wasi_subscription *subscription, watch *w)
{
    w->clock = wt_wasi_to_clock(call, subscription->clock_or_fd);
    w->deadline = subscription->timeout;
    wasi_require(call, subscription->clock_flags <= WASI_CLOCK_ABSOLUTE);
    /* A guest that waits uses no CPU time. */
    if (w->clock != CLOCK_REALTIME && w->clock != CLOCK_MONOTONIC)
        wasi_fail(call, WASI_ENOTSUP);
    /* Setting the time of day must not change the length of a sleep. */
    if (!(subscription->clock_flags & WASI_CLOCK_ABSOLUTE)) {
        w->clock = CLOCK_MONOTONIC;
        w->deadline = from_now(subscription->timeout);
    }
}

static void watch_descriptor(wasi_call *call, uint32_t fd, watches *set, watch *w)
{
    w->descriptor = wt_wasi_descriptor(call, fd, WASI_RIGHT_POLL);
    if (!w->descriptor)
        return;
    struct pollfd *polled = &set->fds[set->fd_count++];
    polled->fd = w->descriptor->host_fd;
    polled->events = w->event.type == WASI_EVENT_READ ? POLLIN | POLLRDHUP : POLLOUT;
    w->polled = polled;
}

static void subscribe(wasi_call *call, const wasi_subscription *subscription, watches *set)
{
    watch *w = &set->all[set->count++];
    w->event = (wasi_event){.user_data = subscription->user_data, .type = subscription->type};
    /* What is wrong with one subscription goes into its event. */
    wasi_call own = *call;
    if (w->event.type == WASI_EVENT_CLOCK)
        watch_clock(&own, subscription, w);
    else
        watch_descriptor(&own, subscription->clock_or_fd, set, w);
    w->event.error = own.error;
    wasi_require(call, w->event.type <= WASI_EVENT_WRITE);
}

static uint64_t time_left(const watch *w)
{
    if (w->event.error)
        return 0;
    if (w->event.type != WASI_EVENT_CLOCK)
        return w->polled->revents ? 0 : WASI_FOREVER;
    uint64_t now = wt_wasi_now(w->clock);
    return now < w->deadline ? w->deadline - now : 0;
}

static uint64_t bytes_to_read(const wasi_descriptor *descriptor)
{
    /* FIONREAD would wrap round on a large file. */
    struct stat status;
    if (descriptor->type == WASI_REGULAR_FILE && fstat(descriptor->host_fd, &status) == 0) {
        off_t position = lseek(descriptor->host_fd, 0, SEEK_CUR);
        return position < status.st_size ? (uint64_t)(status.st_size - position) : 0;
    }
    int count;
    return ioctl(descriptor->host_fd, FIONREAD, &count) == 0 ? (uint64_t)count : 0;
}

static wasi_event event_of(const watch *w)
{
    wasi_event event = w->event;
    if (event.error || event.type == WASI_EVENT_CLOCK)
        return event;
    /* After POLLERR, the next read or write tells what the error is. */
    if (w->polled->revents & (POLLHUP | POLLRDHUP | POLLERR))
        event.flags = WASI_EVENT_HANGUP;
    if (event.type == WASI_EVENT_READ)
        event.available = bytes_to_read(w->descriptor);
    return event;
}

/* Returns the number of events. It is 0 on failure, or if the time of day was set back. */
static uint32_t wait_for_events(wasi_call *call, const watches *set, wasi_event *events)
{
    uint64_t shortest = WASI_FOREVER;
    for (size_t i = 0; i < set->count; i++) {
        uint64_t left = time_left(&set->all[i]);
        shortest = WT_MIN(shortest, left);
    }
    wt_wasi_wait(call, set->fds, set->fd_count, from_now(shortest));

    uint32_t count = 0;
    for (size_t i = 0; i < set->count && !call->error; i++) {
        if (time_left(&set->all[i]) == 0)
            events[count++] = event_of(&set->all[i]);
    }
    return count;
}

static wasi_errno poll_oneoff(wt_caller *caller, wasi_address subscriptions_at,
                              wasi_address events_at, uint32_t count, wasi_address event_count_at)
{
    wasi_call call = wasi_begin(caller);
    const wasi_subscription *subscriptions =
        WASI_ARRAY(&call, wasi_subscription, subscriptions_at, count);
    wasi_event *events = WASI_ARRAY(&call, wasi_event, events_at, count);
    wasi_u32 *event_count = WASI_OBJECT(&call, wasi_u32, event_count_at);
    wasi_require(&call, count > 0);
    if (call.error)
        return call.error;

    watches set = {.all = calloc(count, sizeof *set.all), .fds = calloc(count, sizeof *set.fds)};
    if (!set.all || !set.fds)
        wasi_fail(&call, WASI_ENOMEM);
    for (uint32_t i = 0; i < count && !call.error; i++)
        subscribe(&call, &subscriptions[i], &set);
    uint32_t due = 0;
    while (due == 0 && wt_wasi_may_resume(&call))
        due = wait_for_events(&call, &set, events);
    if (!call.error)
        *event_count = due;
    free(set.all);
    free(set.fds);
    return call.error;
}

const wasi_function wt_wasi_poll_functions[] = {
    WASI_FUNCTION(poll_oneoff, "iiii:i"),
    {0},
};

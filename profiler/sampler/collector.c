#include "profiler/sampler/collector.h"

#include "profiler/sampler/drain.h"
#include "profiler/support/nanoseconds.h"
#include "profiler/support/quiet_thread.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FLUSH_INTERVAL_NS = 500 * WT_MILLISECOND, /* what a killed process loses */
    STACK_SIZE = 2 << 20,
};

struct wt_collector {
    wt_code_observer observer; /* first, so that it can stand for the collector */
    pthread_t thread;
    sem_t wake, head_written;
    int fd;

    pthread_mutex_t lock; /* guards the rest; taken inside the observers' lock, never around it */
    struct wt_drain *drains;
    struct wt_recording recording;
    wt_sampler_stats stats;
    bool stopping;
};

static wt_error *write_to_fd(void *opaque, const void *bytes, size_t size)
{
    const struct wt_collector *collector = opaque;
    for (size_t done = 0; done < size;) {
        ssize_t written = write(collector->fd, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = collector->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return wt_error_from_errno(errno, "cannot write the recording");
    }
    return NULL;
}

static void drain_all(struct wt_collector *collector)
{
    for (struct wt_drain *drain = collector->drains; drain; drain = drain->next)
        wt_drain_run(drain, &collector->recording, &collector->stats);
}

/* Code that is being unloaded is on no stack, so no handler can add one of its addresses later. */
static void before_unload(wt_code_observer *observer, uintptr_t begin, uintptr_t end)
{
    struct wt_collector *collector = (struct wt_collector *)observer;
    pthread_mutex_lock(&collector->lock);
    drain_all(collector);
    wt_locations_forget(&collector->recording.locations, begin, end);
    pthread_mutex_unlock(&collector->lock);
}

/* Returns false after the last time. */
static bool collect(struct wt_collector *collector)
{
    pthread_mutex_lock(&collector->lock);
    bool stopping = collector->stopping;
    drain_all(collector);
    if (stopping)
        wt_recording_add_summary(&collector->recording, &collector->stats);
    wt_recording_flush(&collector->recording);
    pthread_mutex_unlock(&collector->lock);
    return !stopping;
}

static void *run(void *opaque)
{
    struct wt_collector *collector = opaque;
    pthread_setname_np(pthread_self(), "wt-collector");
    collect(collector);
    sem_post(&collector->head_written);
    do {
        struct timespec until = wt_timespec(wt_clock_now(CLOCK_MONOTONIC) + FLUSH_INTERVAL_NS);
        sem_clockwait(&collector->wake, CLOCK_MONOTONIC, &until);
    } while (collect(collector));
    return NULL;
}

/* Returns the recording's first error. */
static wt_error *destroy(struct wt_collector *collector)
{
    wt_error *error = wt_recording_close(&collector->recording);
    pthread_mutex_destroy(&collector->lock);
    sem_destroy(&collector->wake);
    sem_destroy(&collector->head_written);
    free(collector);
    return error;
}

wt_error *wt_collector_start(const wt_sampler_options *options, const struct wt_clock *clock,
                             struct wt_collector **result)
{
    struct wt_collector *collector = malloc(sizeof *collector);
    if (!collector)
        return wt_error_no_memory();
    *collector = (struct wt_collector){
        .observer.before_unload = before_unload,
        .fd = options->fd,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .stats.clock = wt_clock_name(clock),
    };
    sem_init(&collector->wake, false, 0);
    sem_init(&collector->head_written, false, 0);
    struct wt_recording *recording = &collector->recording;
    if (options->write)
        wt_recording_open(recording, options->write, options->write_data);
    else
        wt_recording_open(recording, write_to_fd, collector);
    wt_recording_add_head(recording, collector->stats.clock, options->wall, clock->meter.period);

    int failure = wt_start_quiet_thread(&collector->thread, STACK_SIZE, run, collector);
    if (failure) {
        wt_error_free(destroy(collector));
        return wt_error_from_errno(failure, "cannot start the sampler's thread");
    }
    while (sem_wait(&collector->head_written) && errno == EINTR)
        continue;
    pthread_mutex_lock(&collector->lock);
    bool failed = recording->stream.error;
    pthread_mutex_unlock(&collector->lock);

    wt_code_observer_add(&collector->observer);
    if (failed)
        return wt_collector_stop(collector, NULL);
    *result = collector;
    return NULL;
}

wt_error *wt_collector_add(struct wt_collector *collector, struct wt_sampled_thread *thread)
{
    struct wt_drain *drain = malloc(sizeof *drain);
    if (!drain)
        return wt_error_no_memory();
    drain->thread = thread;
    pthread_mutex_lock(&collector->lock);
    drain->next = collector->drains;
    collector->drains = drain;
    pthread_mutex_unlock(&collector->lock);
    wt_sampled_thread_start(thread, &collector->wake);
    return NULL;
}

void wt_collector_remove(struct wt_collector *collector, struct wt_sampled_thread *thread,
                         int64_t sampled)
{
    pthread_mutex_lock(&collector->lock);
    for (struct wt_drain **link = &collector->drains; *link; link = &(*link)->next) {
        struct wt_drain *drain = *link;
        if (drain->thread == thread) {
            wt_drain_run(drain, &collector->recording, &collector->stats);
            collector->stats.seconds += (double)sampled / WT_SECOND;
            *link = drain->next;
            free(drain);
            break;
        }
    }
    pthread_mutex_unlock(&collector->lock);
}

wt_error *wt_collector_stop(struct wt_collector *collector, wt_sampler_stats *stats)
{
    wt_code_observer_remove(&collector->observer);
    pthread_mutex_lock(&collector->lock);
    collector->stopping = true;
    pthread_mutex_unlock(&collector->lock);
    sem_post(&collector->wake);
    pthread_join(collector->thread, NULL);
    if (stats)
        *stats = collector->stats;
    return destroy(collector);
}

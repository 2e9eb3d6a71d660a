#include "profiler/sampler/collector.h"

#include "profiler/pprof/output.h"
#include "profiler/sampler/drain.h"
#include "profiler/support/nanoseconds.h"
#include "profiler/support/quiet_thread.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    FLUSH_INTERVAL_NS = 500 * WT_MILLISECOND, /* what a killed process loses */
    STACK_SIZE = 2 << 20,
    /* Of bytes that the host's threads have drained, and that wait to be written. */
    BACKLOG_TO_WAKE = 512 << 10,
    BACKLOG_LIMIT = 4 << 20,
};

/* Asks the collector's thread to complete the recording. */
struct request {
    const wt_sampler_options *next; /* NULL to stop */
    wt_sampler_stats stats;
    wt_error *error;
};

struct wt_collector {
    wt_code_observer observer; /* first, so that it can stand for the collector */
    wt_sampler_options options;
    const char *clock_name;
    int64_t period;
    pid_t process;
    pthread_t thread;
    sem_t wake, done;
    pthread_mutex_t requesting;

    struct wt_output output; /* the thread's own */
    bool head_failed;

    pthread_mutex_t lock; /* guards the rest; taken inside both kinds of observers' locks */
    struct request *request;
    LIST_HEAD(, wt_drain) drains;
    struct wt_recording recording;
    wt_sampler_stats stats;
    uint64_t missed;    /* the live threads that have no drain */
    uint64_t discarded; /* samples that the recording has yet to mention */
    int64_t sampled;    /* the time of the threads that have stopped, less earlier recordings' */
    int64_t uncharged;  /* the parts of periods that those threads have left over */
};

static bool is_inherited(const struct wt_collector *collector)
{
    return collector->process != getpid();
}

/* Draining on the host's threads */

static void drain_now(struct wt_collector *collector, struct wt_drain *drain)
{
    size_t backlog = collector->recording.stream.pending.size;
    if (backlog > BACKLOG_LIMIT) {
        collector->discarded += wt_drain_discard(drain);
        return;
    }
    wt_drain_run(drain, &collector->recording, &collector->stats);
    if (backlog <= BACKLOG_TO_WAKE && collector->recording.stream.pending.size > BACKLOG_TO_WAKE)
        sem_post(&collector->wake);
}

/* Code that is being unloaded is on no stack, so no handler can add one of its addresses later. */
static void before_unload(wt_code_observer *observer, uintptr_t begin, uintptr_t end)
{
    struct wt_collector *collector = (struct wt_collector *)observer;
    if (is_inherited(collector))
        return;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&collector->lock);
    struct wt_drain *drain;
    LIST_FOREACH (drain, &collector->drains, link)
        drain_now(collector, drain);
    wt_locations_forget(&collector->recording.locations, begin, end);
    pthread_mutex_unlock(&collector->lock);
    pthread_setcancelstate(cancel_state, NULL);
}

void wt_collector_add(struct wt_collector *collector, wt_known_thread *thread)
{
    struct wt_drain *drain = wt_drain_new(thread, &collector->options);
    pthread_mutex_lock(&collector->lock);
    if (drain) {
        LIST_INSERT_HEAD(&collector->drains, drain, link);
    } else {
        collector->missed++;
        collector->stats.missed_threads++;
    }
    pthread_mutex_unlock(&collector->lock);
    if (drain)
        wt_sampled_thread_start(&drain->thread, &collector->wake);
}

/* Many threads that each end within a period would otherwise come to nothing. */
static uint64_t charge_leftover(struct wt_collector *collector, int64_t leftover)
{
    collector->uncharged += leftover;
    int64_t periods = MAX(collector->uncharged - collector->period / 2, 0) / collector->period;
    collector->uncharged -= periods * collector->period;
    return (uint64_t)periods;
}

void wt_collector_remove(struct wt_collector *collector, wt_known_thread *thread)
{
    struct wt_drain *drain = thread->data;
    if (!drain) {
        pthread_mutex_lock(&collector->lock);
        collector->missed--;
        pthread_mutex_unlock(&collector->lock);
        return;
    }
    int64_t sampled = wt_sampled_thread_stop(&drain->thread);
    pthread_mutex_lock(&collector->lock);
    collector->sampled += sampled;
    drain->thread.tallies[WT_TALLY_UNATTRIBUTED] +=
        charge_leftover(collector, sampled - drain->thread.clock.meter.charged);
    drain_now(collector, drain);
    LIST_REMOVE(drain, link);
    pthread_mutex_unlock(&collector->lock);
    wt_drain_free(drain);
}

/* The collector's thread */

static void begin_recording(struct wt_collector *collector)
{
    collector->stats =
        (wt_sampler_stats){.clock = collector->clock_name, .missed_threads = collector->missed};
    wt_recording_open(&collector->recording);
    wt_recording_add_head(&collector->recording, collector->clock_name, collector->options.wall,
                          collector->period);
    struct wt_drain *drain;
    LIST_FOREACH (drain, &collector->drains, link)
        wt_drain_forget_recording(drain);
}

static void drain_all(struct wt_collector *collector)
{
    struct wt_drain *drain;
    LIST_FOREACH (drain, &collector->drains, link)
        wt_drain_run(drain, &collector->recording, &collector->stats);
    wt_drain_record_discarded(collector->discarded, &collector->recording, &collector->stats);
    collector->discarded = 0;
}

/* Time that running threads have not been charged yet goes to a later recording. */
static void summarize(struct wt_collector *collector, struct request *request)
{
    int64_t sampled = request->next ? (int64_t)collector->stats.samples * collector->period
                                    : MAX(collector->sampled, 0);
    collector->sampled -= sampled;
    request->stats = collector->stats;
    request->stats.seconds = (double)sampled / WT_SECOND;
    wt_recording_add_summary(&collector->recording, &request->stats);
}

/* Writes all that has been sampled. Returns the request, if that has completed the recording. */
static struct request *collect(struct wt_collector *collector)
{
    pthread_mutex_lock(&collector->lock);
    struct request *request = collector->request;
    collector->request = NULL;
    drain_all(collector);
    if (request)
        summarize(collector, request);
    struct wt_stream_buffer part = wt_recording_take(&collector->recording);
    if (request && request->next) {
        request->error = wt_recording_close(&collector->recording);
        begin_recording(collector);
    }
    pthread_mutex_unlock(&collector->lock);

    wt_output_write(&collector->output, part.bytes, part.size);
    free(part.bytes);
    return request;
}

/* Takes both. */
static wt_error *either_error(wt_error *preferred, wt_error *other)
{
    if (!preferred)
        return other;
    wt_error_free(other);
    return preferred;
}

static void *run(void *opaque)
{
    struct wt_collector *collector = opaque;
    pthread_setname_np(pthread_self(), "wt-collector");
    collect(collector);
    collector->head_failed = collector->output.error;
    sem_post(&collector->done);

    for (;;) {
        struct timespec until = wt_timespec(wt_clock_now(CLOCK_MONOTONIC) + FLUSH_INTERVAL_NS);
        sem_clockwait(&collector->wake, CLOCK_MONOTONIC, &until);
        struct request *request = collect(collector);
        if (!request)
            continue;
        if (!request->next)
            return NULL;
        request->error = either_error(wt_output_close(&collector->output), request->error);
        wt_output_open(&collector->output, request->next);
        collect(collector);
        sem_post(&collector->done);
    }
}

/* Starting, rotating and stopping */

static void wait_until_done(struct wt_collector *collector)
{
    while (sem_wait(&collector->done) && errno == EINTR)
        continue;
}

static void submit(struct wt_collector *collector, struct request *request)
{
    pthread_mutex_lock(&collector->lock);
    collector->request = request;
    pthread_mutex_unlock(&collector->lock);
    sem_post(&collector->wake);
}

/* Returns the recording's first error. */
static wt_error *destroy(struct wt_collector *collector)
{
    wt_error *error = either_error(wt_output_close(&collector->output),
                                   wt_recording_close(&collector->recording));
    sem_destroy(&collector->wake);
    sem_destroy(&collector->done);
    free(collector);
    return error;
}

wt_error *wt_collector_start(const wt_sampler_options *options, const struct wt_clock *clock,
                             struct wt_collector **result)
{
    struct wt_collector *collector = calloc(1, sizeof *collector);
    if (!collector)
        return wt_error_no_memory();
    collector->observer.before_unload = before_unload;
    collector->options = *options;
    collector->clock_name = wt_clock_name(clock);
    collector->period = clock->meter.period;
    collector->process = getpid();
    pthread_mutex_init(&collector->requesting, NULL);
    pthread_mutex_init(&collector->lock, NULL);
    sem_init(&collector->wake, false, 0);
    sem_init(&collector->done, false, 0);
    wt_output_open(&collector->output, options);
    begin_recording(collector);

    int failure = wt_start_quiet_thread(&collector->thread, STACK_SIZE, run, collector);
    if (failure) {
        wt_error_free(destroy(collector));
        return wt_error_from_errno(failure, "cannot start the sampler's thread");
    }
    wait_until_done(collector);
    wt_code_observer_add(&collector->observer);
    if (collector->head_failed)
        return wt_collector_stop(collector, NULL);
    *result = collector;
    return NULL;
}

static wt_error *refuse_in_child(const struct wt_collector *collector, wt_sampler_stats *stats)
{
    if (stats)
        *stats = (wt_sampler_stats){.clock = collector->clock_name};
    return wt_error_new(WT_ERROR_ARGUMENT, "the sampler belongs to the parent process");
}

wt_error *wt_collector_rotate(struct wt_collector *collector, const wt_sampler_options *next,
                              wt_sampler_stats *stats)
{
    if (is_inherited(collector))
        return refuse_in_child(collector, stats);
    struct request request = {.next = next, .stats.clock = collector->clock_name};
    pthread_mutex_lock(&collector->requesting);
    if (wt_output_is_filling(next->buffer)) {
        request.error = wt_error_new(WT_ERROR_ARGUMENT, "cannot rotate into the current buffer");
    } else {
        submit(collector, &request);
        wait_until_done(collector);
    }
    pthread_mutex_unlock(&collector->requesting);
    if (stats)
        *stats = request.stats;
    return request.error;
}

wt_error *wt_collector_stop(struct wt_collector *collector, wt_sampler_stats *stats)
{
    wt_code_observer_remove(&collector->observer);
    if (is_inherited(collector)) {
        wt_error *error = refuse_in_child(collector, stats);
        /* The parent's thread may have been in the middle of changing the output. */
        collector->output = (struct wt_output){0};
        return either_error(error, destroy(collector));
    }
    struct request request = {0};
    submit(collector, &request);
    pthread_join(collector->thread, NULL);
    if (stats)
        *stats = request.stats;
    return destroy(collector);
}

/* Forks */

void wt_collector_before_fork(struct wt_collector *collector)
{
    pthread_mutex_lock(&collector->lock);
}

void wt_collector_after_fork(struct wt_collector *collector, bool in_child)
{
    if (in_child) {
        for (struct wt_drain *drain = LIST_FIRST(&collector->drains), *next; drain; drain = next) {
            next = LIST_NEXT(drain, link);
            wt_clock_disown(&drain->thread.clock);
            wt_drain_free(drain);
        }
        LIST_INIT(&collector->drains);
    }
    pthread_mutex_unlock(&collector->lock);
}

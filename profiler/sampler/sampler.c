/* The public calls. A sample's way: clock.c has a signal sent to handler.c, and meter.c says what
 * it is worth; thread.c walks (stack.c) into ring.c; collector.c's thread passes it through drain.c
 * to the writer in ../pprof. */
#include "frames/activation.h"
#include "profiler/pprof/output.h"
#include "profiler/sampler/collector.h"
#include "profiler/sampler/handler.h"
#include "profiler/sampler/unwinder.h"
#include "profiler/symbols/deadline.h"

#include <stdlib.h>
#include <unistd.h>
#include <wasmtrail/error.h>

struct wt_sampler {
    wt_thread_observer observer; /* first, so that it can stand for the sampler */
    struct wt_collector *collector;
    pid_t process;
};

/* The process that has a sampler, or 0. Unlike a flag, this does not bind a forked child. */
static _Atomic pid_t sampled_process;

static struct wt_collector *collector_of(wt_thread_observer *observer)
{
    return ((wt_sampler *)observer)->collector;
}

static void attach(wt_thread_observer *observer, wt_known_thread *thread)
{
    wt_collector_add(collector_of(observer), thread);
}

static void detach(wt_thread_observer *observer, wt_known_thread *thread)
{
    wt_collector_remove(collector_of(observer), thread);
}

static void before_fork(wt_thread_observer *observer)
{
    wt_collector_before_fork(collector_of(observer));
}

static void after_fork(wt_thread_observer *observer, bool in_child)
{
    wt_collector_after_fork(collector_of(observer), in_child);
}

static wt_error *start(wt_sampler *sampler, const wt_sampler_options *options)
{
    if (wt_threads_failure())
        return wt_error_from_errno(wt_threads_failure(), "cannot keep track of threads");
    /* Now, since names are demangled under a lock that a library's destructor may wait for. */
    wt_deadline_prepare();
    wt_error *error = options->native_frames ? wt_unwinder_prepare() : NULL;
    if (!error)
        error = wt_install_sample_handler(options->signal);
    /* A clock that never runs shows which kind the threads will get. */
    struct wt_clock trial;
    if (!error)
        error = wt_clock_open(&trial, pthread_self(), gettid(), options);
    if (error)
        return error;
    wt_clock_close(&trial);
    error = wt_collector_start(options, &trial, &sampler->collector);
    if (!error)
        wt_threads_observe(&sampler->observer);
    return error;
}

/* These calls wait for our thread, and would leave it with a dead caller's request. */
static int defer_cancellation(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

wt_error *wt_sampler_start(const wt_sampler_options *given, wt_sampler **result)
{
    wt_output_clear(given);
    wt_sampler_options options = *given;
    options.hz = options.hz ? options.hz : WT_SAMPLER_DEFAULT_HZ;
    options.signal = options.signal ? options.signal : SIGPROF;
    if (options.hz > WT_SAMPLER_MAX_HZ)
        return wt_error_new(WT_ERROR_LIMIT, "cannot sample at %u Hz: the limit is %d Hz",
                            options.hz, WT_SAMPLER_MAX_HZ);
    wt_sampler *sampler = malloc(sizeof *sampler);
    if (!sampler)
        return wt_error_no_memory();
    *sampler = (wt_sampler){{attach, detach, before_fork, after_fork}, .process = getpid()};
    if (atomic_exchange(&sampled_process, sampler->process) == sampler->process) {
        free(sampler);
        return wt_error_new(WT_ERROR_ARGUMENT, "this process is already being sampled");
    }

    int cancel_state = defer_cancellation();
    wt_error *error = start(sampler, &options);
    if (error) {
        free(sampler);
        sampled_process = 0;
    } else {
        *result = sampler;
    }
    pthread_setcancelstate(cancel_state, NULL);
    return error;
}

wt_error *wt_sampler_rotate(wt_sampler *sampler, const wt_sampler_options *next,
                            wt_sampler_stats *stats)
{
    wt_output_clear(next);
    int cancel_state = defer_cancellation();
    wt_error *error = wt_collector_rotate(sampler->collector, next, stats);
    pthread_setcancelstate(cancel_state, NULL);
    return error;
}

wt_error *wt_sampler_stop(wt_sampler *sampler, wt_sampler_stats *stats)
{
    if (!sampler)
        return NULL;
    int cancel_state = defer_cancellation();
    if (sampler->process == getpid()) {
        wt_threads_observe(NULL);
        sampled_process = 0;
    }
    wt_error *error = wt_collector_stop(sampler->collector, stats);
    free(sampler);
    pthread_setcancelstate(cancel_state, NULL);
    return error;
}

void wt_sampler_include_thread(void)
{
    wt_find_thread_stack((uintptr_t)__builtin_frame_address(0));
}

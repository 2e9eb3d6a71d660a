/* The thread that drains the sampled threads and writes the recording. All writing happens on it,
 * so a broken pipe is an error and not a signal to the host. */
#ifndef PROFILER_SAMPLER_COLLECTOR_H
#define PROFILER_SAMPLER_COLLECTOR_H

#include "profiler/sampler/thread.h"

struct wt_collector;

/* Returns once the head of the recording, which describes `clock`, has been written. The caller
 * ends *collector with wt_collector_stop(). */
WT_MUST_USE wt_error *wt_collector_start(const wt_sampler_options *options,
                                         const struct wt_clock *clock,
                                         struct wt_collector **collector);

/* Starts to sample the calling thread, whose `thread` is open. */
WT_MUST_USE wt_error *wt_collector_add(struct wt_collector *collector,
                                       struct wt_sampled_thread *thread);

/* Takes the last samples of a thread that has stopped after `sampled` nanoseconds, and lets go. */
void wt_collector_remove(struct wt_collector *collector, struct wt_sampled_thread *thread,
                         int64_t sampled);

/* Once no thread is left. Otherwise like wt_sampler_stop(). */
WT_MUST_USE wt_error *wt_collector_stop(struct wt_collector *collector, wt_sampler_stats *stats);

#endif

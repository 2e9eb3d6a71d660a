/* The thread that drains the sampled threads and writes the recording. All writing happens on it
 * and under no lock, so a broken pipe is an error and not a signal to the host, and a slow
 * destination holds up none of the host's threads. */
#ifndef PROFILER_SAMPLER_COLLECTOR_H
#define PROFILER_SAMPLER_COLLECTOR_H

#include "profiler/sampler/thread.h"

struct wt_collector;

/* Returns once the head of the recording, which describes `clock`, has been written. The caller
 * ends *collector with wt_collector_stop(). */
WT_MUST_USE wt_error *wt_collector_start(const wt_sampler_options *options,
                                         const struct wt_clock *clock,
                                         struct wt_collector **collector);

/* Starts to sample the thread, or counts it as missed. */
void wt_collector_add(struct wt_collector *collector, wt_known_thread *thread);

/* Stops sampling the thread, and takes its last samples. */
void wt_collector_remove(struct wt_collector *collector, wt_known_thread *thread);

/* Like wt_sampler_rotate(). */
WT_MUST_USE wt_error *wt_collector_rotate(struct wt_collector *collector,
                                          const wt_sampler_options *next, wt_sampler_stats *stats);

/* Once no thread is left. Otherwise like wt_sampler_stop(). */
WT_MUST_USE wt_error *wt_collector_stop(struct wt_collector *collector, wt_sampler_stats *stats);

void wt_collector_before_fork(struct wt_collector *collector);
void wt_collector_after_fork(struct wt_collector *collector, bool in_child);

#endif

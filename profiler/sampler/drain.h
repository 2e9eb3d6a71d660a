/* Moves what one thread has sampled into a recording, resolving its addresses on the way. */
#ifndef PROFILER_SAMPLER_DRAIN_H
#define PROFILER_SAMPLER_DRAIN_H

#include "profiler/pprof/recording.h"
#include "profiler/sampler/thread.h"

struct wt_resolved_stack {
    struct wt_recorded_sample sample;
    bool cut;
    uint64_t locations[WT_STACK_MAX + 2]; /* with notes for omitted and for unknown frames */
};

struct wt_drain {
    struct wt_sampled_thread *thread;
    struct wt_resolved_stack last_shallow, last_deep;
    struct wt_drain *next;
};

/* Takes all that the thread had published before the call, and adds it to the counts in *stats. */
void wt_drain_run(struct wt_drain *drain, struct wt_recording *recording, wt_sampler_stats *stats);

#endif

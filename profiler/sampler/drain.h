/* Moves what one thread has sampled into a recording, resolving its addresses on the way. */
#ifndef PROFILER_SAMPLER_DRAIN_H
#define PROFILER_SAMPLER_DRAIN_H

#include "profiler/pprof/recording.h"
#include "profiler/sampler/thread.h"
#include "profiler/sampler/unwinder.h"

struct wt_resolved_stack {
    struct wt_recorded_sample sample;
    bool cut;
    /* With notes for omitted and for unknown frames, and one for each slice. */
    uint64_t locations[WT_STACK_MAX + 2 + WT_MAX_SLICES * (WT_SLICE_MAX_FRAMES + 1)];
};

struct wt_drain {
    struct wt_sampled_thread thread; /* first, so that it can stand for the drain */
    struct wt_resolved_stack last_shallow, last_deep;
    LIST_ENTRY(wt_drain) link;
};

/* Opens the thread, but does not start it. Returns NULL without memory or a timer. */
struct wt_drain *wt_drain_new(wt_known_thread *thread, const wt_sampler_options *options);
void wt_drain_free(struct wt_drain *drain);

/* Takes all that the thread had published before the call, and adds it to the counts in *stats. */
void wt_drain_run(struct wt_drain *drain, struct wt_recording *recording, wt_sampler_stats *stats);

/* Takes the same, but only returns the number of samples, to be recorded as dropped later. */
uint64_t wt_drain_discard(struct wt_drain *drain);
void wt_drain_record_discarded(uint64_t count, struct wt_recording *recording,
                               wt_sampler_stats *stats);

/* Call it before the drain runs into another recording. */
void wt_drain_forget_recording(struct wt_drain *drain);

#endif

/* Finds the host's frames in a slice, through libunwind's interface for another process. */
#ifndef PROFILER_SAMPLER_UNWINDER_H
#define PROFILER_SAMPLER_UNWINDER_H

#include "profiler/sampler/slices.h"

enum {
    WT_SLICE_MAX_FRAMES = 128
};

struct wt_native_frames {
    uintptr_t sites[WT_SLICE_MAX_FRAMES]; /* innermost first */
    size_t count;
    bool whole; /* they reach generated code, or the start of the thread */
};

/* Must have succeeded before wt_unwind() is called. */
WT_MUST_USE wt_error *wt_unwinder_prepare(void);

/* Reads only the slice and the loaded libraries, so it never faults, whatever the slice holds. */
void wt_unwind(const struct wt_slice *slice, struct wt_native_frames *frames);

#endif

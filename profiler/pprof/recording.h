/* Encodes a recording: its head, its samples and its summary. One thread at a time may use it. */
#ifndef PROFILER_PPROF_RECORDING_H
#define PROFILER_PPROF_RECORDING_H

#include "profiler/pprof/locations.h"
#include "profiler/pprof/string_cache.h"

#include <wasmtrail/profiler.h>

/* It must not move once it is open. */
struct wt_recording {
    struct wt_stream stream;
    struct wt_locations locations;
    struct wt_string_cache label_texts;
    int64_t period;
    int64_t start; /* on the monotonic clock, like all times here */
    struct {
        int64_t time, thread, machine_offset, nanoseconds;
    } strings;
};

struct wt_recorded_sample {
    uint64_t *locations; /* innermost first */
    size_t depth;
    uint64_t count;
    int64_t time;
    int thread;
    uint32_t machine_offset;
    size_t label_count;
    struct wt_recorded_label {
        int64_t key, value; /* from wt_recording_label_text() */
    } labels[WT_SAMPLER_MAX_LABELS];
};

void wt_recording_open(struct wt_recording *recording);

/* Frees what the recording holds. The caller owns the first error, if any. */
WT_MUST_USE wt_error *wt_recording_close(struct wt_recording *recording);

/* The head comes once, before any sample. `period` is in nanoseconds. */
void wt_recording_add_head(struct wt_recording *recording, const char *clock, bool wall,
                           int64_t period);
void wt_recording_add_sample(struct wt_recording *recording,
                             const struct wt_recorded_sample *sample);
void wt_recording_add_summary(struct wt_recording *recording, const wt_sampler_stats *stats);

/* The string index of a label's key or value. */
int64_t wt_recording_label_text(struct wt_recording *recording, const char *text);

/* The bytes that make the file a valid profile up to now. The caller frees them. */
struct wt_stream_buffer wt_recording_take(struct wt_recording *recording);

#endif

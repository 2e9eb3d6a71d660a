/* Compresses a recording's bytes and delivers them to a file, a buffer or a callback. */
#ifndef PROFILER_PPROF_OUTPUT_H
#define PROFILER_PPROF_OUTPUT_H

#include <wasmtrail/error.h>
#include <wasmtrail/profiler.h>
#include <zlib.h>

/* It must not move once it is open. */
struct wt_output {
    wt_sampler_options destination;
    z_stream deflater;
    wt_error *error; /* the first; after it, nothing more is written */
};

void wt_output_open(struct wt_output *output, const wt_sampler_options *destination);

bool wt_output_is_filling(const wt_sampler_buffer *buffer);

/* Empties the destination's buffer unless it is being filled, for a call that may fail early. */
void wt_output_clear(const wt_sampler_options *destination);

/* The caller owns the first error, if any. */
WT_MUST_USE wt_error *wt_output_close(struct wt_output *output);

/* Delivers the bytes as one gzip member. It may block for as long as the destination likes. */
void wt_output_write(struct wt_output *output, const uint8_t *bytes, size_t size);

#endif

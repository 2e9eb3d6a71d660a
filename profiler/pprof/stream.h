/* The bytes of a recording. Protobuf messages merge when they are joined, so each sample, location
 * and string is encoded at once as a Profile of its own, and no object has to be kept. */
#ifndef PROFILER_PPROF_STREAM_H
#define PROFILER_PPROF_STREAM_H

#include "profiler/pprof/conventions.h"

#include <wasmtrail/error.h>

struct wt_stream_buffer {
    uint8_t *bytes;
    size_t size, capacity;
};

struct wt_stream {
    struct wt_stream_buffer pending;
    int64_t strings;
    wt_error *error; /* the first; after it, nothing more is added or taken */
};

void wt_stream_open(struct wt_stream *stream);

/* Frees what the stream holds. The caller owns the first error, if any. */
WT_MUST_USE wt_error *wt_stream_close(struct wt_stream *stream);

/* Takes the error. */
void wt_stream_fail(struct wt_stream *stream, wt_error *error);

void wt_stream_add(struct wt_stream *stream, const Wt__Pprof__Profile *part);

/* Returns the new string's index. */
int64_t wt_stream_add_string(struct wt_stream *stream, const char *text);

/* The same, but takes the text, which is NULL if there was no memory for it. */
int64_t wt_stream_add_owned_string(struct wt_stream *stream, char *text);

/* All that was added since the last call. The caller frees its bytes. */
struct wt_stream_buffer wt_stream_take(struct wt_stream *stream);

#endif

/* Finds the index of a string that a recording has met lately. Labels may have a new value for
 * each request, so the cache has a fixed size: a string that it has lost is written again. */
#ifndef PROFILER_PPROF_STRING_CACHE_H
#define PROFILER_PPROF_STRING_CACHE_H

#include "profiler/pprof/stream.h"

#include <wasmtrail/labels.h>

enum {
    WT_STRING_CACHE_SLOTS = 1021
};

/* It starts as zeros. */
struct wt_string_cache {
    struct wt_cached_string {
        int64_t index; /* 0 in an empty slot */
        char text[WT_MAX_LABEL_BYTES];
    } slots[WT_STRING_CACHE_SLOTS];
};

/* `text` is untrusted, and fits in WT_MAX_LABEL_BYTES. */
int64_t wt_string_cache_index(struct wt_string_cache *cache, struct wt_stream *stream,
                              const char *text);

#endif

/* Turns code addresses into a recording's locations. Each location, function and mapping is added
 * to the stream when it is first needed. Without memory, the stream fails and ids are 0. */
#ifndef PROFILER_PPROF_LOCATIONS_H
#define PROFILER_PPROF_LOCATIONS_H

#include "profiler/pprof/stream.h"

struct wt_locations {
    struct wt_stream *stream;
    struct htab *known;
    uint64_t locations, functions, mappings; /* the last id of each */
    uint64_t omissions;                      /* how many were asked for */
    uint64_t libraries_unloaded;             /* when native functions were last checked */
};

struct wt_location {
    uint64_t id;
    uint32_t machine_offset;
};

void wt_locations_init(struct wt_locations *table, struct wt_stream *stream);
void wt_locations_destroy(struct wt_locations *table);

/* The code at `site` must still be loaded. */
struct wt_location wt_location_of_site(struct wt_locations *table, uintptr_t site);

/* For an address in the host's code. There is one location for each function. */
uint64_t wt_location_of_native_site(struct wt_locations *table, uintptr_t site);

/* Call it before a run of those: it notices if their addresses may have been used again. */
void wt_locations_check_libraries(struct wt_locations *table);

/* `note` is a static string, one of WT_PPROF_NOTE_*. */
uint64_t wt_location_of_note(struct wt_locations *table, const char *note);

uint64_t wt_location_of_omission(struct wt_locations *table, uint32_t frames);

/* Call it when code is unloaded: its addresses, and its module's, may be used again. */
void wt_locations_forget(struct wt_locations *table, uintptr_t begin, uintptr_t end);

#endif

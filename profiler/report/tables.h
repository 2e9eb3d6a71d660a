/* A recording's strings, functions, mappings and locations, which turn a location into frames.
 * An entry may refer to one that comes later, so references are only followed on demand. */
#ifndef PROFILER_REPORT_TABLES_H
#define PROFILER_REPORT_TABLES_H

#include "profiler/report/profile.h"

/* An array that is indexed by id. Entries that were never defined are zero. */
struct table {
    void *items;
    size_t count, capacity;
};

/* It starts as zero. */
struct tables {
    struct table strings, functions, mappings, locations;
    struct table lines; /* the function ids of each location in turn */
    size_t text_bytes;
    uint32_t main_mapping; /* the first, or 0 */
    bool has_go;
};

void tables_free(struct tables *tables);

/* Copies the entries of a part of the recording. */
WT_MUST_USE wt_error *tables_add(struct tables *tables, const Wt__Pprof__Profile *part);

/* Checks that an id is within the limit, but not that it is defined. */
WT_MUST_USE wt_error *check_id(uint64_t id);

/* NULL if there is no such string, or no such mapping. */
const char *tables_string(const struct tables *tables, int64_t index);
const char *tables_module_path(const struct tables *tables, uint32_t mapping_id);

/* Whether the location is defined, with all that it refers to. */
bool tables_can_resolve(const struct tables *tables, uint32_t location_id);

/* Moves *node down the profile's tree, through the frames of a location that can be resolved. */
WT_MUST_USE wt_error *tables_descend(struct tables *tables, uint32_t location_id,
                                     struct profile *profile, uint32_t *node);

#endif

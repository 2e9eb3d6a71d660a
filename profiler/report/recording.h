/* Adds the pprof messages of one recording to a profile. Samples wait in a tree of their own until
 * they are committed, so that a member which turns out to be cut or damaged leaves no trace. */
#ifndef PROFILER_REPORT_RECORDING_H
#define PROFILER_REPORT_RECORDING_H

#include "profiler/report/tables.h"

struct recording {
    struct profile *profile;
    struct source *source;
    struct tables tables;

    /* Not yet committed. */
    struct call_tree stacks; /* of location ids */
    uint64_t samples, nanos;
    struct source facts; /* all but its strings and totals */

    /* Indices of strings. */
    int64_t types[WT_PPROF_VALUES], units[WT_PPROF_VALUES], clock;
    size_t type_count;
    bool has_start_time;
    bool has_commit;
};

/* Adds a source to the profile. The caller frees the recording, even after a failure. */
WT_MUST_USE wt_error *recording_init(struct recording *recording, struct profile *profile);
void recording_free(struct recording *recording);

/* Takes any run of the message's fields, as the next part. */
WT_MUST_USE wt_error *recording_add(struct recording *recording, const Wt__Pprof__Profile *part);

/* Whether all that the parts so far refer to has been defined. */
bool recording_is_resolved(const struct recording *recording);

/* Moves the waiting samples of a resolved recording into the profile. */
WT_MUST_USE wt_error *recording_commit(struct recording *recording);

#endif

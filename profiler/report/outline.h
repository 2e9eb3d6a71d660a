/* A profile's call tree, made shallow enough to read. No time is lost or moved to another function.
 *
 * A run of frames that repeats is kept once: a b c b c d becomes a b c d. A stack that is still too
 * deep keeps its outer end and its two innermost frames, with OUTLINE_GAP between them. */
#ifndef PROFILER_REPORT_OUTLINE_H
#define PROFILER_REPORT_OUTLINE_H

#include "profiler/report/call_tree.h"

#define OUTLINE_GAP UINT32_MAX

struct outline {
    struct call_tree tree; /* finished */
    bool *repeats;         /* for each node: a run that repeated ends here */
};

/* The caller frees the outline, even after a failure. */
WT_MUST_USE wt_error *outline_init(struct outline *outline, const struct call_tree *full);
void outline_free(struct outline *outline);

#endif

/* Calls and jumps between the ranges of a segment. One that cannot reach its target goes through a
 * thunk. Thunks stand in islands between the batches, and each island is a code range. */
#ifndef WT_FRAMES_LINKS_H
#define WT_FRAMES_LINKS_H

#include "frames/code_segment.h"

/* Adds an island now, if one after `size` more bytes might be out of some link's reach. */
void wt_links_make_way(wt_bailout *bailout, wt_code_segment *segment, size_t size);

/* For a batch whose code and ranges have just been appended at `start`. */
void wt_links_add(wt_bailout *bailout, wt_code_segment *segment, const wt_code_batch *batch,
                  uint32_t start);

/* The offset at which a patch site calls a probe: its entry, or a thunk. */
uint32_t wt_links_way_to(const wt_code_segment *segment, uint32_t site, uint32_t probe);

/* Every range is there now. */
void wt_links_finish(wt_bailout *bailout, wt_code_segment *segment);

#endif

/* Changing sealed code while other threads run it. Edits go to a copy of the pages, which then
 * replaces them in one step: no page is ever writable and executable, and a forked child keeps its
 * own code. An edit must replace one instruction by one, or touch only what nothing runs yet. */
#ifndef WT_FRAMES_PATCH_H
#define WT_FRAMES_PATCH_H

#include "frames/code_segment.h"

typedef struct wt_patch {
    const wt_code_segment *segment;
    uint32_t begin; /* of the copied pages, in the segment */
    void *copy;
    size_t size;
} wt_patch;

/* Copies the pages that hold the offsets from `begin` to `end`. One patch at a time may be open on
 * a segment. Both calls return 0 or an errno value, and a failure changes and leaves nothing. */
int wt_patch_open(wt_patch *patch, const wt_code_segment *segment, uint32_t begin, uint32_t end);
int wt_patch_commit(wt_patch *patch);

/* Where an offset of the segment is in the copy. One outside it may still be a jump's target. */
WT_INLINE uint8_t *wt_patch_at(const wt_patch *patch, uint32_t offset)
{
    return (uint8_t *)((uintptr_t)patch->copy - patch->begin + offset);
}

#endif

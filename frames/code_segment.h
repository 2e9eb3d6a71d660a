/* A segment is one mapping of code ranges. It is writable while it is built and executable once
 * it is sealed, never both. */
#ifndef WT_FRAMES_CODE_SEGMENT_H
#define WT_FRAMES_CODE_SEGMENT_H

#include "frames/arch/layout.h"
#include "frames/code_range.h"

typedef enum wt_probe {
    WT_ENTER_PROBE,
    WT_LEAVE_PROBE,
    WT_PROBE_COUNT
} wt_probe;

/* Room that a segment with probes keeps for ranges that are added after it is sealed. */
enum {
    WT_SPARE_CODE_BYTES = 64 << 10,
    WT_SPARE_RANGES = 256
};

/* Zeroed memory is an empty segment. A sealed one must not move. */
typedef struct wt_code_segment {
    uint8_t *base;
    uint32_t size;
    size_t mapped;
    WT_VECTOR(wt_code_range) ranges;
    WT_VECTOR(wt_code_range) islands; /* of thunks: each lies after one of the other ranges */
    WT_VECTOR(wt_code_link) open_links, thunks, probe_thunks;
    wt_source_table sources;
    uint32_t *range_index; /* for each stretch of code, the range at its start */
    struct wt_segment_hooks *hooks;

    /* Its owner sets the rest, before the first batch. */
    uint32_t probes;       /* the first probe's range, or 0: see probes.h */
    uint32_t direct_reach; /* if not 0, calls that go further take thunks */
    /* Tells the segments of one compiler from those of others in the process. */
    const void *owner_tag;
    void *owner;
} wt_code_segment;

/* Optional: expecting about this much code saves moving it later. Untouched room costs nothing. */
void wt_code_segment_reserve(wt_bailout *bailout, wt_code_segment *segment, size_t size);

/* Copies the batch's ranges after those already there. */
void wt_code_segment_append(wt_bailout *bailout, wt_code_segment *segment,
                            const wt_code_batch *batch);

/* Finishes the links, makes the code executable and enters it in the code map. Returns 0 or an
 * errno value. */
int wt_code_segment_seal(wt_bailout *bailout, wt_code_segment *segment);

/* Adds the batch's one range, which has no links, to a sealed segment that has probes. It needs
 * wt_hooks_lock(). Returns 0, ENOSPC if the spare room is used up, or another errno value. */
int wt_code_segment_extend(wt_code_segment *segment, const wt_code_batch *batch);

/* No stack may hold a frame of the segment, and no hook be attached to it. */
void wt_code_segment_destroy(wt_code_segment *segment);

uint32_t wt_code_range_end(const wt_code_segment *segment, const wt_code_range *range);

/* The address at which to call a range of a sealed segment: its normal entry. */
WT_INLINE uintptr_t wt_code_entry(const wt_code_segment *segment, uint32_t range)
{
    return (uintptr_t)segment->base + segment->ranges.items[range].begin + WT_NORMAL_ENTRY_AT;
}

typedef struct wt_code_location {
    const wt_code_segment *segment;
    const wt_code_range *range; /* NULL outside generated code */
    uint32_t offset;            /* in the segment */
} wt_code_location;

/* Async-signal-safe, also while other segments come and go. */
wt_code_location wt_code_locate(uintptr_t address);

/* Islands of thunks have no index. */
WT_INLINE uint32_t wt_range_index(wt_code_location at)
{
    return (uint32_t)(at.range - at.segment->ranges.items);
}

/* What wt_asm_mark_source() said of the code there. */
WT_INLINE uint32_t wt_source_at(wt_code_location at)
{
    return wt_source_table_find(&at.segment->sources, at.offset);
}

#endif
